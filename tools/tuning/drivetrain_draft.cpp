#include "config/reader/world_reader.h"
#include "io/text/strings.h"
#include "tools/tuning/first_draft.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace driveloop {
namespace {

std::string in_rpm(double speed) {
    return draft_number(speed / rpm) + " rpm";
}

bool is_near(double value, double other, double share = 0.01) {
    return std::abs(value - other) <= share * std::abs(other);
}

/// The driveline as it reads now, whatever may still be wrong with the rest of the draft.
DrivelineSettings driveline_of(const VehicleDraft& draft) {
    return read_vehicle(setup_of(draft.tree(), "", {}).root().section("vehicle")).driveline;
}

double overall_ratio_of(const DrivelineSettings& driveline) {
    const FinalDriveSettings& drive = driveline.final_drive;
    double ratio = 1;
    for (std::size_t node = drive.first, depth = 0;
         node < drive.differentials.size() && depth < drive.differentials.size(); ++depth) {
        const DifferentialSettings& differential = drive.differentials[node];
        ratio *= differential.ratio * differential.hub_ratio;
        node = differential.outputs.empty() ? drive.differentials.size() : differential.outputs.front();
    }
    return ratio;
}

/// What a brochure says of an engine. Speeds are in rad/s.
struct EnginePeaks {
    double power = 0; ///< W
    double power_speed = 0;
    double torque = 0;      ///< N·m
    double torque_from = 0; ///< the two ends of its plateau
    double torque_to = 0;
    double idle = 0;
    double governed = 0;
};

EnginePeaks peaks_of(const EngineCurves& engine) {
    EnginePeaks peaks{
        .torque = engine.full_load.greatest(), .idle = engine.idle_speed, .governed = engine.governed_speed};
    for (const double point : engine.full_load.x()) {
        const double speed = std::min(point, engine.governed_speed);
        if (speed * engine.full_load(speed) > peaks.power) {
            peaks.power = speed * engine.full_load(speed);
            peaks.power_speed = speed;
        }
        if (engine.full_load(point) >= peaks.torque) {
            peaks.torque_from = peaks.torque_from > 0 ? peaks.torque_from : speed;
            peaks.torque_to = speed;
        }
    }
    return peaks;
}

/// Fills in what the sheet leaves out, in the proportions of the class's engine.
EnginePeaks wanted_peaks(const SpecSheet& sheet, const EnginePeaks& usual) {
    const double back_up =
        usual.power / (usual.power_speed * usual.torque); // torque at peak power over peak torque
    const auto [power, torque] = std::pair(sheet.find("peak_power"), sheet.find("peak_torque"));
    const auto governed = sheet.find("governed_speed");
    const std::vector<double> plateau =
        sheet.knows("peak_torque_speed") ? sheet.known.at("peak_torque_speed").values : std::vector<double>();
    double likely = governed.value_or(usual.governed) * usual.power_speed / usual.governed;
    if (power && torque) {
        likely = std::min(*power / (*torque * back_up), governed.value_or(unlimited));
    } else if (!plateau.empty()) {
        likely =
            std::min(std::max(likely, std::ranges::max(plateau) / back_up), governed.value_or(unlimited));
    }
    EnginePeaks peaks{.power_speed = sheet.find("peak_power_speed").value_or(likely)};
    peaks.torque = torque.value_or(power ? *power / (peaks.power_speed * back_up) : usual.torque);
    peaks.power = power.value_or(peaks.torque * peaks.power_speed * back_up);
    const double pace = peaks.power_speed / usual.power_speed;
    const double corner = peaks.power / peaks.torque;
    peaks.torque_to = std::min(
        plateau.empty() ? std::min(pace * usual.torque_to, 0.9 * corner) : std::ranges::max(plateau), corner);
    peaks.torque_from =
        std::min(plateau.empty() ? pace * usual.torque_from : std::ranges::min(plateau), peaks.torque_to);
    peaks.governed = governed.value_or(pace * usual.governed);
    peaks.idle = sheet.find("idle_speed").value_or(std::min(usual.idle, 0.75 * peaks.torque_from));
    return peaks;
}

// Up to the plateau the torque is a parabola from its idle value. From there it falls as a power of the speed
// beyond it, x^n, with n such that the power's slope is zero at its peak, which makes that the only maximum.
// Past the peak the power falls as a parabola.
double torque_through(const EnginePeaks& peaks, double idle_share, double speed) {
    if (speed < peaks.torque_from) {
        return peaks.torque * (1 - (1 - idle_share) * square((peaks.torque_from - speed) /
                                                             (peaks.torque_from - peaks.idle)));
    }
    if (speed >= peaks.power_speed) {
        return peaks.power / speed * std::max(1 - 2.5 * square(speed / peaks.power_speed - 1), 0.3);
    }
    const double rated = peaks.power / peaks.power_speed;
    const double span = peaks.power_speed - peaks.torque_to;
    const double fall = std::max(peaks.torque - rated, 1e-9);
    const double exponent = std::max(rated * span / (peaks.power_speed * fall), 1.0);
    const double torque = speed <= peaks.torque_to
                              ? peaks.torque
                              : peaks.torque - fall * std::pow((speed - peaks.torque_to) / span, exponent);
    return std::min(torque, peaks.power / speed);
}

Curve curve_through(const EnginePeaks& peaks, double idle_share) {
    const double grid = (peaks.governed > 4500 * rpm ? 500 : 200) * rpm;
    std::vector<double> speeds{peaks.idle};
    for (const double end : {peaks.torque_from, peaks.torque_to, peaks.power_speed, 1.15 * peaks.governed}) {
        for (long step = std::lround(speeds.back() / grid) + 1;
             static_cast<double>(step) * grid < end - 0.3 * grid; ++step) {
            speeds.push_back(static_cast<double>(step) * grid);
        }
        if (end > 1.001 * speeds.back()) {
            speeds.push_back(end);
        }
    }
    std::vector<double> torques(speeds.size());
    std::ranges::transform(speeds, torques.begin(),
                           [&](double speed) { return torque_through(peaks, idle_share, speed); });
    return {speeds, torques};
}

/// The first of these keys that the sheet knows; empty if none.
std::string first_known(const SpecSheet& sheet, const std::vector<std::string>& keys) {
    const auto found = std::ranges::find_if(keys, [&](const std::string& key) { return sheet.knows(key); });
    return found == keys.end() ? "" : *found;
}

/// Whether the class's own curve already has the peaks that the sheet gives.
bool has_known_peaks(const SpecSheet& sheet, const EngineCurves& engine) {
    const EnginePeaks usual = peaks_of(engine);
    const double power_speed = sheet.find("peak_power_speed").value_or(usual.power_speed);
    return is_near(sheet.find("peak_power").value_or(usual.power), usual.power) &&
           is_near(sheet.find("peak_torque").value_or(usual.torque), usual.torque) &&
           is_near(power_speed * engine.full_load(power_speed), usual.power) &&
           is_near(engine.full_load(sheet.find("peak_torque_speed").value_or(usual.torque_to)),
                   usual.torque) &&
           is_near(sheet.find("governed_speed").value_or(usual.governed), usual.governed, 0.1);
}

/// Sets the full-load curve, and gives the idle and governed speeds that go with it.
std::pair<double, double> draft_curve(const SpecSheet& sheet, const EngineCurves& usual,
                                      VehicleDraft& draft) {
    const std::string key = first_known(sheet, {"torque_curve", "peak_power", "peak_torque",
                                                "peak_power_speed", "peak_torque_speed", "governed_speed"});
    if (key.empty()) {
        return {usual.idle_speed, usual.governed_speed};
    }
    ValueMark mark = given_by(sheet, key);
    mark.source = key.ends_with("speed") ? ValueSource::assumed : mark.source;
    if (key != "torque_curve" && has_known_peaks(sheet, usual)) {
        mark.note = "by its peaks; the shape is that of " + sheet.class_name;
        draft.scale("engine.full_load[1]", 1, mark);
        return {usual.idle_speed, usual.governed_speed};
    }
    const EnginePeaks peaks = wanted_peaks(sheet, peaks_of(usual));
    mark.note = key == "torque_curve" ? mark.note : "by its peaks; the shape between them is a usual one";
    const Curve curve =
        key == "torque_curve"
            ? Curve(sheet.torque_curve.at(0), sheet.torque_curve.at(1))
            : curve_through(peaks, usual.full_load(usual.idle_speed) / usual.full_load.greatest());
    for (const char* replaced_key : {"engine.file", "engine.table", "engine.table_throttles"}) {
        draft.remove(replaced_key);
    }
    draft.set("engine.full_load", torque_table(curve.x(), curve.y()), mark);
    if (key != "torque_curve") {
        return {peaks.idle, peaks.governed};
    }
    double last = curve.x().front();
    for (const double speed : curve.x()) {
        last = curve(speed) > 0.3 * curve.greatest() ? speed : last;
    }
    return {std::min(usual.idle_speed, 0.4 * last), last};
}

/// Sizes the parts round the engine for one of another torque and speed.
void scale_with_engine(const EngineCurves& usual, const EngineCurves& engine, VehicleDraft& draft,
                       const ValueMark& mark) {
    const double strength = engine.full_load.greatest() / usual.full_load.greatest();
    const double pace = engine.governed_speed / usual.governed_speed;
    if (is_near(strength, 1) && is_near(pace, 1)) {
        return;
    }
    for (const std::string& pattern :
         split("engine.inertia engine.displacement engine.starter_torque engine.motoring[1] "
               "engine_brake.torque[1] clutch.torque gearbox.input_inertia gearbox.output_inertia "
               "propeller_shaft.stiffness propeller_shaft.damping",
               ' ')) {
        draft.scale(pattern, strength, mark);
    }
    for (const char* pattern : {"engine.motoring[0]", "engine_brake.torque[0]", "converter.stall_speed"}) {
        draft.scale(pattern, pace, mark);
    }
    const bool by_capacity = draft.has("converter.torque_at_1000_rpm") || draft.has("converter.k_factor") ||
                             draft.has("converter.file") || draft.has("converter.stall_k_factor");
    const bool known = std::ranges::any_of(draft.keys("converter.*"),
                                           [&](const std::string& key) { return draft.is_fixed(key); });
    if (by_capacity && !known) {
        const std::vector<double> scale = draft.values("converter.scale", Quantity::number);
        draft.set("converter.scale", draft_number((scale.empty() ? 1 : scale[0]) * strength / square(pace)),
                  mark);
    }
}

void draft_engine(const SpecSheet& sheet, const EngineCurves& usual, VehicleDraft& draft) {
    const auto [idle, governed] = draft_curve(sheet, usual, draft);
    for (const auto& [key, likely, old] : {std::tuple{"idle_speed", idle, usual.idle_speed},
                                           {"governed_speed", governed, usual.governed_speed}}) {
        if (sheet.knows(key) || likely != old) {
            draft.set(std::string("engine.") + key, in_rpm(sheet.find(key).value_or(likely)),
                      sheet.knows(key)
                          ? given_by(sheet, key)
                          : ValueMark{.note = "to suit the torque curve", .origin = {sheet.path}});
        }
    }
    const EngineCurves engine = driveline_of(draft).engine.curves;
    const ValueMark mark{.note = "from " + sheet.class_name + ", scaled with the engine",
                         .origin = {sheet.path}};
    scale_with_engine(usual, engine, draft, mark);
    move_shaft_speeds(draft, engine.governed_speed / usual.governed_speed, engine.idle_speed, mark);
}

void draft_motor(const SpecSheet& sheet, VehicleDraft& draft) {
    for (const auto& [known, key, unit] : {std::tuple{"peak_power", "motor.power", " W"},
                                           {"peak_torque", "motor.torque", " Nm"},
                                           {"governed_speed", "motor.top_speed", " rad/s"}}) {
        if (const auto value = sheet.find(known)) {
            draft.set(key, draft_number(*value) + unit, given_by(sheet, known));
        }
    }
    if (const std::string key =
            first_known(sheet, {"torque_curve", "idle_speed", "peak_power_speed", "peak_torque_speed"});
        !key.empty()) {
        throw BadInput(sheet.known.at(key).origin,
                       key + ": " + sheet.class_name + " has a motor, which has no such value",
                       "Give peak_torque, peak_power and governed_speed, or choose a class with an engine.");
    }
}

bool shifts_still_suit(const DrivelineSettings& usual, const DrivelineSettings& now) {
    return std::ranges::equal(now.gearbox.ratios, usual.gearbox.ratios,
                              [](double a, double b) { return is_near(a, b); }) &&
           is_near(now.engine.curves.governed_speed, usual.engine.curves.governed_speed) &&
           is_near(now.engine.curves.idle_speed, usual.engine.curves.idle_speed);
}

void draft_gears(const SpecSheet& sheet, const ProvingVehicle& model, VehicleDraft& draft) {
    const DrivelineSettings& usual = model.driveline();
    if (sheet.knows("ratios")) {
        const std::vector<double>& ratios = sheet.known.at("ratios").values;
        std::vector<std::string> words(ratios.size());
        std::ranges::transform(ratios, words.begin(), draft_number);
        draft.set("gearbox.ratios", "[" + joined(words) + "]", given_by(sheet, "ratios"));
        draft.scale("gearbox.reverse_ratio", ratios.front() / usual.gearbox.ratios.front(),
                    {.note = "in proportion to first gear"});
    }
    if (const auto reverse = sheet.find("reverse_ratio")) {
        draft.set("gearbox.reverse_ratio", draft_number(*reverse), given_by(sheet, "reverse_ratio"));
    }
    const DrivelineSettings now = driveline_of(draft);
    if (const auto ratio = sheet.find("final_drive")) {
        scale_final_drive(draft, *ratio / overall_ratio_of(now), given_by(sheet, "final_drive"));
    } else if (!now.gearbox.ratios.empty() && !shifts_still_suit(usual, now)) {
        // The class's axle was chosen for another engine or gearbox, so top gear is made to suit the top
        // speed.
        const auto top = std::ranges::find(sheet.targets, "top_speed",
                                           [](const SpecTarget& each) { return each.run.test->name; });
        const bool known =
            top != sheet.targets.end() && top->figure.name == "speed" && !draft.has("speed_limiter.speed");
        const double wanted = known ? top->figure.value : model.governed_speed_in(model.gears());
        const double geared =
            now.engine.curves.governed_speed / (now.gearbox.ratios.back() * model.facts().final_gearing);
        scale_final_drive(
            draft, geared / wanted,
            {.note = known ? "to suit the top speed" : "to give the gearing of " + sheet.class_name});
    }
}

/// Under full throttle a gear is kept until the next would pull as hard, or nearly to the governor. Each
/// downshift point lies well under where the upshift lands, and above idle.
void propose_shifts(const DrivelineSettings& driveline, int locks_from, VehicleDraft& draft,
                    const ValueMark& mark) {
    const EngineCurves& engine = driveline.engine.curves;
    const std::vector<double>& ratios = driveline.gearbox.ratios;
    const auto tens = [](double speed) { return in_rpm(10 * rpm * std::round(speed / (10 * rpm))); };
    std::map<std::string, std::vector<std::string>> points{
        {"up", {}}, {"down", {}}, {"quick_up", {}}, {"quick_down", {}}};
    for (std::size_t n = 0; n + 1 < ratios.size(); ++n) {
        const double drop = ratios[n + 1] / ratios[n];
        const bool slips = driveline.converter && static_cast<int>(n) + 1 < locks_from;
        const double usual = blend(engine.idle_speed, engine.governed_speed,
                                   engine.governed_speed > 6 * engine.idle_speed ? 0.4 : 0.58);
        const double up =
            std::min(std::max(usual, 1.35 * engine.idle_speed / drop), 0.97 * engine.governed_speed);
        double quick = (slips ? 0.86 : 0.94) * engine.governed_speed;
        while (quick > up && engine.full_load(quick) < drop * engine.full_load(drop * quick)) {
            quick *= 0.99;
        }
        quick = std::max(quick, up);
        const double down =
            std::max(0.8 * drop * up, (engine.idle_speed + std::min(drop * up, 1.2 * engine.idle_speed)) / 2);
        points["up"].push_back(tens(up));
        points["down"].push_back(tens(down));
        points["quick_up"].push_back(tens(quick));
        points["quick_down"].push_back(tens(std::max(0.85 * drop * quick, down)));
    }
    draft.remove("shifts.lines");
    draft.remove("shifts.file");
    for (const auto& [key, speeds] : points) {
        speeds.empty() ? draft.remove("shifts." + key)
                       : draft.set("shifts." + key, "[" + joined(speeds) + "]", mark);
    }
}

} // namespace

double final_drive_ratio(const ProvingVehicle& vehicle) {
    return overall_ratio_of(vehicle.driveline());
}

void scale_final_drive(VehicleDraft& draft, double factor, const ValueMark& mark) {
    for (const std::string& axle : draft.keys("differential.*.axle")) {
        const std::string table = axle.substr(0, axle.rfind('.'));
        if (!draft.has("." + table + ".ratio")) {
            draft.set(table + ".ratio", "1", mark);
        }
        draft.scale("." + table + ".ratio", factor, mark);
    }
}

void move_shaft_speeds(VehicleDraft& draft, double factor, double idle, const ValueMark& mark) {
    const auto move = [&](const char* pattern, double least) {
        draft.rewrite(
            pattern, Quantity::angular_speed, "rpm",
            [&](double speed) { return std::max(factor * speed, least * idle); }, mark);
    };
    for (const char* pattern : {"engine.no_load_speed", "shifts.up", "shifts.down", "shifts.quick_up",
                                "shifts.quick_down", "lock_up.unlock_speed"}) {
        move(pattern, 1.02);
    }
    move("lock_up.lock_speed", 1.15);
}

void draft_drivetrain(const SpecSheet& sheet, const ProvingVehicle& model, VehicleDraft& draft) {
    const DrivelineSettings& usual = model.driveline();
    if (draft.has("motor.power")) {
        draft_motor(sheet, draft);
    } else if (!usual.engine.electric()) {
        draft_engine(sheet, usual.engine.curves, draft);
    }
    draft_gears(sheet, model, draft);
    const DrivelineSettings now = driveline_of(draft);
    if (shifts_still_suit(usual, now) || now.gearbox.ratios.empty()) {
        return;
    }
    const ValueMark mark{.note = "by the rules for shift points",
                         .origin =
                             sheet.knows("ratios") ? sheet.known.at("ratios").origin : Origin{sheet.path}};
    const auto gears = static_cast<double>(now.gearbox.ratios.size());
    for (const char* key : {"lock_up.from_gear", "shifts.start_gear"}) {
        draft.rewrite(key, Quantity::number, "", [&](double gear) { return std::min(gear, gears); }, mark);
    }
    const std::vector<double> locks_from = draft.values("lock_up.from_gear", Quantity::number);
    propose_shifts(now, locks_from.empty() ? 99 : static_cast<int>(locks_from[0]), draft, mark);
}

} // namespace driveloop
