#include "tools/tuning/parameters.h"

#include "io/text/strings.h"
#include "rt_core/driveline/driveline.h"

#include <algorithm>
#include <numeric>

namespace driveloop {
namespace {

/// Bounds and spread, as factors on the first draft's value.
struct Latitude {
    double lowest;
    double highest;
    double spread;
};

using ScaleBy = std::function<void(VehicleDraft&, double factor, const ValueMark&)>;

ScaleBy scaling(const std::string& patterns) {
    return [patterns](VehicleDraft& draft, double factor, const ValueMark& mark) {
        for (const std::string& pattern : split(patterns, ' ')) {
            draft.scale(pattern, factor, mark);
        }
    };
}

/// Gathers a vehicle's parameters.
class ParameterList {
public:
    ParameterList(const SpecSheet& sheet, const VehicleDraft& draft)
        : sheet_(&sheet), draft_(&draft), vehicle_("", draft.tree()) {}

    std::vector<TunedParameter> all() {
        add_gearing();
        add_resistances();
        add_engine();
        add_transmission();
        add_brakes_and_grip();
        add_chassis();
        return list_;
    }

private:
    [[nodiscard]] double sum(const std::string& pattern, Quantity quantity) const {
        const std::vector<double> values = draft_->values(pattern, quantity);
        return std::reduce(values.begin(), values.end());
    }
    [[nodiscard]] double mean(const std::string& pattern, Quantity quantity) const {
        return sum(pattern, quantity) /
               std::max(static_cast<double>(draft_->values(pattern, quantity).size()), 1.0);
    }

    /// It is given if the sheet knows one of `known_as`, or if its keys are all fixed or `key` is. It is left
    /// out if the vehicle has none of them.
    void add(TunedParameter parameter, const std::string& known_as, const std::string& key = "") {
        const auto moves = [&](VehicleDraft draft) {
            const std::string before = write_toml(draft.tree());
            parameter.apply(draft, parameter.figure.value + parameter.spread / 4, {});
            return write_toml(draft.tree()) != before;
        };
        VehicleDraft unfixed = *draft_;
        unfixed.unfix_all();
        if (moves(unfixed)) {
            parameter.given = draft_->is_fixed(key) || !moves(*draft_) ||
                              std::ranges::any_of(split(known_as, ' '), [&](const std::string& name) {
                                  return sheet_->knows(name);
                              });
            parameter.lowest = std::min(parameter.lowest, parameter.figure.value);
            parameter.highest = std::max(parameter.highest, parameter.figure.value);
            list_.push_back(std::move(parameter));
        }
    }
    void add_scaled(const ProvingFigure& figure, Latitude latitude, const ScaleBy& scale,
                    const std::string& known_as = "", const std::string& key = "") {
        if (const double start = figure.value; start > 0) {
            add({figure, latitude.lowest * start, latitude.highest * start, latitude.spread * start,
                 [=](VehicleDraft& draft, double value, const ValueMark& mark) {
                     scale(draft, value / start, mark);
                 }},
                known_as, key);
        }
    }

    void add_gearing();
    void add_resistances();
    void add_engine();
    void add_transmission();
    void add_brakes_and_grip();
    void add_chassis();

    const SpecSheet* sheet_;
    const VehicleDraft* draft_;
    ProvingVehicle vehicle_;
    std::vector<TunedParameter> list_;
};

void ParameterList::add_gearing() {
    const EngineCurves& engine = vehicle_.driveline().engine.curves;
    add_scaled({"final_drive", "final drive ratio", Quantity::number, "", 3, final_drive_ratio(vehicle_)},
               {0.4, 2.5, 0.2}, scale_final_drive, "final_drive");
    add_scaled({"tyre_radius", "tyre radius", Quantity::length, "m", 3, vehicle_.facts().wheel_radius},
               {0.8, 1.25, 0.07}, scale_tyre_radius, "tyre_size tyre_radius rolling_radius");
    // It stays above the known peak of power, and within the speeds for which the torque is known.
    const double lowest =
        std::max(sheet_->find("peak_power_speed").value_or(0) / engine.governed_speed, 0.85);
    const double highest =
        engine.idle_speed == 0 ? 1.3 : std::min(engine.full_load.x().back() / engine.governed_speed, 1.15);
    add_scaled(
        {"governed_speed", "governed speed", Quantity::angular_speed, "rpm", 0, engine.governed_speed},
        {lowest, highest, 0.06},
        [idle = engine.idle_speed](VehicleDraft& draft, double factor, const ValueMark& mark) {
            scaling("engine.governed_speed motor.top_speed")(draft, factor, mark);
            move_shaft_speeds(draft, factor, idle, {.note = "in proportion to the governed speed"});
        },
        "governed_speed", engine.idle_speed == 0 ? "motor.top_speed" : "engine.governed_speed");
    add_scaled({"speed_limit", "speed limiter's setting", Quantity::speed, "km/h", 1,
                sum("speed_limiter.speed", Quantity::speed)},
               {0.2, 2, 0.2}, scaling("speed_limiter.speed"), "speed_limit");
}

void ParameterList::add_resistances() {
    const VehicleFacts& facts = vehicle_.facts();
    const double usual_area = sum("body.drag_area", Quantity::area);
    const double area = sheet_->find("width").value_or(0) * sheet_->find("height").value_or(0);
    const double typical = usual_area > 0 ? usual_area : facts.width * facts.centre_height;
    add({{"drag_area", "drag area", Quantity::area, "m²", 3, usual_area},
         area > 0 ? 0.15 * area : 0.3 * typical,
         area > 0 ? 1.2 * area : 4 * typical,
         0.3 * typical,
         [=](VehicleDraft& draft, double value, const ValueMark& mark) {
             usual_area > 0 ? draft.scale("body.drag_area", value / usual_area, mark)
                            : draft.set("body.drag_area", draft_number(value) + " m2", mark);
         }},
        "drag_area");
    const double rolling = mean("rolling_resistance", Quantity::number);
    add_scaled({"rolling_resistance", "rolling resistance", Quantity::number, "%", 3, rolling},
               {0.002 / rolling, std::max(0.03 / rolling, 3.0), 0.25}, scaling("rolling_resistance"),
               "rolling_resistance");

    // Oil churning and seals, as a torque that grows with speed. Its bounds are shares of the weight at top
    // speed.
    const Curve drag = vehicle_.driveline().gearbox.drag;
    const double at_top = facts.likely_top_speed * facts.final_gearing / (1000 * rpm);
    const double weight = facts.mass * standard_gravity / (facts.final_gearing * at_top);
    add({{"driveline_friction", "driveline friction at 1000 rpm", Quantity::torque, "N·m", 2,
          drag(1000 * rpm)},
         0,
         4 * std::max(rolling, 0.012) * weight,
         0.35 * std::max(rolling, 0.006) * weight,
         [drag](VehicleDraft& draft, double value, const ValueMark& mark) {
             const bool shaped = drag(1000 * rpm) > 0;
             const std::vector<double> speeds = shaped ? drag.x() : std::vector{0.0, 20000 * rpm};
             std::vector<double> torques(speeds.size());
             std::ranges::transform(speeds, torques.begin(), [&](double speed) {
                 return value * (shaped ? drag(speed) / drag(1000 * rpm) : speed / (1000 * rpm));
             });
             draft.set("gearbox.drag", torque_table(speeds, torques), mark);
         }},
        "");
}

/// Writes a curve of torque against speed anew, scaled.
ScaleBy torque_scaling(const std::string& key, const Curve& curve) {
    return [=](VehicleDraft& draft, double factor, const ValueMark& mark) {
        std::vector<double> torques = curve.y();
        std::ranges::for_each(torques, [&](double& torque) { torque *= factor; });
        draft.set(key, torque_table(curve.x(), torques), mark);
    };
}

void ParameterList::add_engine() {
    const EngineCurves& engine = vehicle_.driveline().engine.curves;
    const ProvingFigure torque{
        "engine_torque", "engine torque", Quantity::torque, "N·m", 0, engine.full_load.greatest()};
    const std::string known = "torque_curve peak_power peak_torque";
    if (vehicle_.driveline().engine.electric()) {
        add_scaled(torque, {0.6, 1.5, 0.15}, scaling("motor.torque motor.power"), known);
        add({{"engine_friction", "regeneration while coasting", Quantity::number, "%", 1,
              sum("motor.coasting_regeneration", Quantity::number)},
             0,
             1,
             0.2,
             [](VehicleDraft& draft, double value, const ValueMark& mark) {
                 draft.set("motor.coasting_regeneration", draft_number(value), mark);
             }},
            "");
        return;
    }
    if (!draft_->has("engine.file") && !draft_->has("engine.table")) {
        add_scaled(torque, {0.6, 1.5, 0.15}, torque_scaling("engine.full_load", engine.full_load), known);
        add_scaled({"engine_friction", "engine friction at the governed speed", Quantity::torque, "N·m", 1,
                    -engine.motoring(engine.governed_speed)},
                   {0.4, 2.5, 0.3}, torque_scaling("engine.motoring", engine.motoring));
    }
    add_scaled(
        {"idle_speed", "idle speed", Quantity::angular_speed, "rpm", 0, engine.idle_speed}, {0.7, 1.35, 0.1},
        [idle = engine.idle_speed](VehicleDraft& draft, double factor, const ValueMark& mark) {
            draft.scale("engine.idle_speed", factor, mark);
            move_shaft_speeds(draft, 1, factor * idle, {.note = "to stay above the idle speed"});
        },
        "idle_speed", "engine.idle_speed");
}

void ParameterList::add_transmission() {
    const DrivelineSettings& driveline = vehicle_.driveline();
    add({{"driveline_loss", "driveline loss in the gearbox", Quantity::number, "%", 2,
          1 - driveline.gearbox.efficiency},
         0.01,
         0.3,
         0.04,
         [](VehicleDraft& draft, double value, const ValueMark& mark) {
             draft.set("gearbox.efficiency", draft_number(1 - value), mark);
         }},
        "");
    if (driveline.converter) {
        const double scale = draft_->has("converter.scale") ? sum("converter.scale", Quantity::number) : 1;
        add_scaled({"converter_scale", "converter scale", Quantity::number, "", 3, scale}, {0.3, 3, 0.3},
                   [scale](VehicleDraft& draft, double factor, const ValueMark& mark) {
                       draft.set("converter.scale", draft_number(factor * scale), mark);
                   });
        const double ratio = sum("converter.stall_ratio", Quantity::number);
        add_scaled({"stall_ratio", "converter's stall torque ratio", Quantity::number, "", 2, ratio},
                   {1.5 / ratio, 2.8 / ratio, 0.15}, scaling("converter.stall_ratio"));
    }
    const RetarderSettings& retarder = driveline.retarder;
    const bool known =
        std::ranges::any_of(split("torque polynomial max_torque max_power", ' '),
                            [&](const std::string& key) { return draft_->is_fixed("retarder." + key); });
    add_scaled({"retarder_torque", "retarder torque", Quantity::torque, "N·m", 0, retarder.torque.greatest()},
               {0.25, 3, 0.3},
               scaling("retarder.torque[1] retarder.polynomial retarder.max_torque retarder.max_power"));
    if (!list_.empty() && list_.back().figure.name == "retarder_torque") {
        list_.back().given = known;
    }
}

void ParameterList::add_brakes_and_grip() {
    add_scaled({"brake_torque", "total brake torque", Quantity::torque, "kNm", 2,
                2 * sum("brake_torque", Quantity::torque)},
               {0.25, 3, 0.3}, scaling("brake_torque"));
    add_scaled({"brake_heat_capacity", "brake heat capacity", Quantity::heat_capacity, "kJ/K", 1,
                mean("brake_heat_capacity", Quantity::heat_capacity)},
               {0.4, 2.5, 0.3}, scaling("brake_heat_capacity"));
    // The slips grow with the peaks, so that each curve keeps its shape.
    const double grip = draft_->has("tracks.grip") ? sum("tracks.grip", Quantity::number)
                                                   : mean("longitudinal.peak[0]", Quantity::number);
    add_scaled(
        {"grip", "grip of the tyres", Quantity::number, "", 3, grip}, {0.6, 1.4 / grip, 0.1},
        scaling("tracks.grip tyre.*.*.peak tyre.*.*.sliding tyre.*.*.peak_slip tyre.*.*.sliding_slip"));
    for (const std::string& key : draft_->keys("tyre.*.lateral.stiffness")) {
        const std::string curve = "." + key.substr(0, key.rfind('.'));
        if (curve == ".tyre." + draft_->text("axle.1.tyre") + ".lateral") {
            add_scaled(
                {"front_cornering", "front cornering stiffness, over load", Quantity::number, "", 2,
                 sum(curve + ".stiffness[0]", Quantity::number)},
                {0.5, 1.6, 0.2},
                [curve](VehicleDraft& draft, double factor, const ValueMark& mark) {
                    draft.scale(curve + ".stiffness", factor, mark);
                    draft.scale(curve + ".peak_slip", 1 / factor, mark);
                },
                "", key);
        }
    }
}

void ParameterList::add_chassis() {
    const VehicleFacts& facts = vehicle_.facts();
    if (draft_->has("steering.speed_ratio")) {
        add({{"steering_lock", "inner over outer track speed", Quantity::number, "", 3,
              sum("steering.speed_ratio", Quantity::number)},
             0,
             0.9,
             0.15,
             [](VehicleDraft& draft, double value, const ValueMark& mark) {
                 draft.set("steering.speed_ratio", draft_number(value), mark);
             }},
            "");
    } else if (draft_->has(".steering.ratio")) {
        const double angle =
            sum(".steering.lock", Quantity::angle) / sum(".steering.ratio", Quantity::number);
        add_scaled({"steering_lock", "steering lock at the road wheels", Quantity::angle, "deg", 1, angle},
                   {15 * degree / angle, 56 * degree / angle, 0.15}, scaling(".steering.lock"));
    }
    add_scaled(
        {"cg_height", "height of the centre of gravity", Quantity::length, "m", 3, facts.centre_height},
        {0.65, 1.5, 0.12}, scale_centre_height, "cg_height");
    add_scaled({"spring_rate", "mean spring rate", Quantity::stiffness, "kN/m", 1,
                mean("spring_rate", Quantity::stiffness)},
               {0.4, 2.5, 0.3}, scaling("spring_rate"));
    add_scaled({"anti_roll_rate", "anti-roll rate of all axles", Quantity::angular_stiffness, "kNm/rad", 1,
                sum("anti_roll_rate", Quantity::angular_stiffness)},
               {0, 5, 0.6}, scaling("anti_roll_rate"));
    if (const auto body = body_extent(*draft_); !body.empty()) {
        const double low = body[2].first;
        const double high = body[2].second;
        add_scaled(
            {"ground_clearance", "ground clearance", Quantity::length, "m", 3, low},
            {0.5, std::min(1.8, 0.5 * high / low), 0.3},
            [=](VehicleDraft& draft, double factor, const ValueMark& mark) {
                reshape_body(draft, 2, {low, high}, {factor * low, high}, mark);
            },
            "ground_clearance");
    }
}

struct RoleRow {
    const char* test; ///< with a figure or "gear" after a space, if the row is for that alone
    int stage;
    const char* settles;
    const char* also;
    char pace; ///< s for smooth, n for noisy, c for cycling, l for long
};

// Each stage leaves only its own unknowns, once those before it are done. Tests whose order is free stand
// where the next needs them: the converter and the gearing, for one, must be right before an acceleration can
// be.
constexpr auto role_rows = std::to_array<RoleRow>({
    {"gear_speed", 1, "final_drive tyre_radius governed_speed speed_limit", "", 's'},
    {"coast gear", 3, "engine_friction drag_area rolling_resistance driveline_friction", "", 's'},
    {"coast", 2, "drag_area rolling_resistance driveline_friction", "", 's'},
    {"stall", 4, "converter_scale", "engine_torque stall_ratio", 's'},
    {"top_speed", 5, "speed_limit final_drive driveline_friction drag_area",
     "governed_speed tyre_radius rolling_resistance driveline_loss engine_torque", 's'},
    {"acceleration", 6, "driveline_loss", "engine_torque final_drive converter_scale", 's'},
    {"creep", 7, "idle_speed", "converter_scale rolling_resistance", 's'},
    {"retarder", 8, "retarder_torque", "", 's'},
    {"braking dive", 12, "spring_rate", "cg_height", 'c'},
    {"braking", 9, "brake_torque grip", "", 'c'},
    {"brake_fade", 10, "brake_heat_capacity", "brake_torque grip", 'l'},
    {"turning_circle", 11, "steering_lock", "", 'n'},
    {"ride_height", 12, "spring_rate", "", 'n'},
    {"side_slope", 13, "cg_height grip", "spring_rate anti_roll_rate", 'l'},
    {"grade", 14, "stall_ratio grip cg_height", "converter_scale driveline_loss engine_torque final_drive",
     'l'},
    {"step", 15, "ground_clearance", "grip tyre_radius", 'l'},
    {"ditch", 15, "ground_clearance", "grip tyre_radius", 'l'},
    {"half_round", 15, "ground_clearance", "grip tyre_radius", 'l'},
    {"steady_circle roll", 16, "anti_roll_rate", "spring_rate cg_height", 'l'},
    {"steady_circle acceleration", 18, "grip cg_height", "anti_roll_rate", 'l'},
    {"steady_circle", 17, "front_cornering", "anti_roll_rate", 'l'},
    {"step_steer", 17, "front_cornering", "anti_roll_rate", 'l'},
    {"", 19, "", "grip cg_height front_cornering", 'l'},
});

} // namespace

std::vector<TunedParameter> tuned_parameters(const SpecSheet& sheet, const VehicleDraft& draft) {
    return ParameterList(sheet, draft).all();
}

TargetRole role_of(const SpecTarget& target) {
    const std::string& test = target.run.test->name;
    const RoleRow& row = *std::find_if(role_rows.begin(), role_rows.end() - 1, [&](const RoleRow& each) {
        return each.test == test || each.test == test + " " + target.figure.name ||
               (target.run.conditions.gear && each.test == test + " gear");
    });
    return {row.stage,       split(row.settles, ' '), split(row.also, ' '),
            row.pace == 's', row.pace == 'l',         row.pace == 'c'};
}

} // namespace driveloop
