#include "tools/tuning/first_draft.h"

#include "config/reader/bodies/shapes.h"
#include "io/text/strings.h"
#include "rt_core/math/curve.h"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

namespace driveloop {
namespace {

/// Keys that grow with the unladen mass.
constexpr const char* own_masses =
    "body.mass body.inertia body.products axle.*.unsprung_mass axle.*.roll_inertia "
    "tracks.belt_mass road_wheels.mass";
/// Keys that grow with the laden mass, so that the vehicle rides and stops as its class does.
constexpr const char* strengths =
    "spring_rate axle.*.damping road_wheels.damping rebound_damping stop_rate anti_roll_rate brake_torque "
    "parking_brake_torque brake_heat_capacity brake_cooling load_sensing[0] tyre.*.vertical_stiffness "
    "tyre.*.longitudinal_stiffness tyre.*.lateral_stiffness tyre.*.vertical_damping "
    "tyre.*.longitudinal_damping "
    "tyre.*.lateral_damping tyre.*.nominal_load tracks.tension steering.torque";

ValueMark scaled_with(const SpecSheet& sheet, const std::string& key) {
    return {ValueSource::assumed, fmt::format("from {}, scaled with {}", sheet.class_name, key),
            sheet.known.at(key).origin};
}

void scale_each(VehicleDraft& draft, const std::string& patterns, double factor, const ValueMark& mark) {
    for (const std::string& pattern : split(patterns, ' ')) {
        draft.scale(pattern, factor, mark);
    }
}

void move_each(VehicleDraft& draft, const std::string& patterns, const std::function<double(double)>& move,
               const ValueMark& mark) {
    for (const std::string& pattern : split(patterns, ' ')) {
        draft.rewrite(pattern, Quantity::length, "m", move, mark);
    }
}

double payload_of(const VehicleDraft& draft) {
    const std::vector<double> masses = draft.values("payload.*.mass", Quantity::mass);
    return std::reduce(masses.begin(), masses.end());
}

/// The pattern for a key of each axle of the first unit, and for one of its tracks.
std::string of_running_gear(const VehicleDraft& draft, const std::string& axle_key,
                            const std::string& track_key) {
    std::string patterns = ".tracks." + track_key;
    for (const std::string& key : draft.keys(".axle.*." + axle_key)) {
        patterns += draft.has("." + key.substr(0, key.rfind('.')) + ".unit") ? "" : " ." + key;
    }
    return patterns;
}

/// The places of the first unit's axles or road wheels, from the front.
std::vector<double> stations_of(const VehicleDraft& draft) {
    std::vector<double> stations;
    for (const std::string& pattern : split(of_running_gear(draft, "x", "road_wheels.x"), ' ')) {
        std::ranges::copy(draft.values(pattern, Quantity::length), std::back_inserter(stations));
    }
    std::ranges::sort(stations, std::greater{});
    return stations;
}

/// The second moment of mass along an axis is half of the other two inertias less its own, and goes with
/// length².
void stretch_inertia(VehicleDraft& draft, std::size_t axis, double factor, const ValueMark& mark) {
    const std::vector<double> inertia = draft.values(".body.inertia", Quantity::inertia);
    const double moment = std::reduce(inertia.begin(), inertia.end()) / 2 - inertia.at(axis);
    for (std::size_t other = 0; other < 3; ++other) {
        const double added = other == axis ? 0 : moment * (square(factor) - 1);
        // A flat body's inertias only just fit together, and rounding must not undo that.
        const double margin = other == 2 || added == 0 ? 1 : 1.0002;
        draft.scale(fmt::format(".body.inertia[{}]", other), margin * (1 + added / inertia[other]), mark);
    }
    draft.scale(fmt::format(".payload.*.size[{}]", axis), factor, mark);
}

void draft_masses(const SpecSheet& sheet, const ProvingVehicle& model, VehicleDraft& draft) {
    const double class_load = payload_of(VehicleDraft(sheet.class_vehicle, ""));
    const double class_mass = model.facts().mass;
    const auto [mass, kerb, payload] =
        std::tuple(sheet.find("mass"), sheet.find("kerb_mass"), sheet.find("payload"));
    if (!mass && !kerb && !payload) {
        return;
    }
    const std::string key = mass ? "mass" : kerb ? "kerb_mass" : "payload";
    // With only a kerb mass, it is tested unladen; with only its whole mass, it is loaded as its class is.
    const double load =
        payload.value_or(kerb ? mass.value_or(*kerb) - *kerb : class_load * mass.value_or(0) / class_mass);
    const double unladen = kerb.value_or(mass ? *mass - load : class_mass - class_load);
    const double growth = unladen / (class_mass - class_load);
    const double laden_growth = (unladen + load) / class_mass;
    scale_each(draft, own_masses, growth, scaled_with(sheet, key));
    // Springs and brakes that suit the class's full load stay as they are when it merely carries less.
    scale_each(draft, strengths, std::max(growth, laden_growth), scaled_with(sheet, key));
    load_with(draft, load,
              payload || kerb ? given_by(sheet, payload ? "payload" : "kerb_mass") : scaled_with(sheet, key));
}

/// A class whose body has no shape is given a box, for the known sizes to apply to.
void draft_body(const SpecSheet& sheet, const VehicleFacts& facts, VehicleDraft& draft) {
    if (!body_extent(draft).empty() || (!sheet.knows("length") && !sheet.knows("ground_clearance"))) {
        return;
    }
    const std::vector<double> stations = stations_of(draft);
    const double low = sheet.find("ground_clearance").value_or(0.6 * facts.wheel_radius);
    const double high = sheet.find("height").value_or(low + 2 * facts.centre_height);
    const ValueMark mark{.note = "as a plain box"};
    draft.set(
        "shape.body.centre",
        fmt::format("[{:.4g} m, 0 m, {:.4g} m]", (stations.front() + stations.back()) / 2, (low + high) / 2),
        mark);
    draft.set("shape.body.size",
              fmt::format("[{:.4g} m, {:.4g} m, {:.4g} m]",
                          stations.front() - stations.back() + 4 * facts.wheel_radius,
                          sheet.find("width").value_or(facts.width), high - low),
              mark);
}

void draft_wheelbase(const SpecSheet& sheet, VehicleDraft& draft) {
    const std::vector<double> stations = stations_of(draft);
    const double wheelbase = stations.front() - stations.back();
    if (wheelbase == 0) {
        for (const std::string key : {"wheelbase", "length", "front_overhang", "front_axle_load"}) {
            if (sheet.knows(key)) {
                throw BadInput(sheet.known.at(key).origin,
                               key + ": the first unit of " + sheet.class_name + " has only one axle",
                               "Give the places of its axles, joint and masses in [vehicle] instead.");
            }
        }
        return;
    }
    const double factor = sheet.find("wheelbase").value_or(wheelbase) / wheelbase;
    const auto stretched = [&](double x) { return stations.front() + factor * (x - stations.front()); };
    const std::vector<std::pair<double, double>> body = body_extent(draft);
    if (sheet.knows("wheelbase")) {
        move_each(draft, of_running_gear(draft, "x", "road_wheels.x"), stretched,
                  given_by(sheet, "wheelbase"));
        move_each(draft, ".body.cg[0] .payload.*.cg[0] .tracks.sprocket.x .tracks.idler.x .hitch.x",
                  stretched, scaled_with(sheet, "wheelbase"));
        stretch_inertia(draft, 0, factor, scaled_with(sheet, "wheelbase"));
    }
    if (body.empty() ||
        (!sheet.knows("wheelbase") && !sheet.knows("length") && !sheet.knows("front_overhang"))) {
        return;
    }
    const double front = std::max(body[0].second - stations.front(), 0.01);
    const double rear = std::max(stations.back() - body[0].first, 0.01);
    const double overhangs = sheet.knows("length") ? sheet.find("length").value_or(0) - factor * wheelbase
                                                   : factor * (front + rear);
    const double ahead =
        std::max(sheet.find("front_overhang").value_or(overhangs * front / (front + rear)), 0.001);
    const double behind = sheet.knows("length") ? overhangs - ahead : factor * rear;
    if (behind < 0) {
        throw BadInput(sheet.known.at("length").origin,
                       "length: the wheelbase and the front overhang come to more",
                       "Check the three, and their units.");
    }
    const double last = stretched(stations.back());
    reshape_body(draft, 0,
                 {stations.back() - rear, stations.back(), stations.front(), stations.front() + front},
                 {last - behind - 1e-6, last, stations.front(), stations.front() + ahead},
                 sheet.knows("length") ? given_by(sheet, "length")
                                       : ValueMark{.note = "in proportion to the wheelbase"});
}

void draft_width_and_height(const SpecSheet& sheet, VehicleDraft& draft) {
    const double track =
        draft.values(draft.has(".axle.1.track") ? ".axle.1.track" : ".tracks.gauge", Quantity::length).at(0);
    const std::vector<std::pair<double, double>> body = body_extent(draft);
    const double width = body.empty() ? 1.2 * track : body[1].second - body[1].first;
    const double by_track =
        sheet.find("track").value_or(track * sheet.find("width").value_or(width) / width) / track;
    const double by_width = sheet.find("width").value_or(by_track * width) / width;
    if (sheet.knows("track") || sheet.knows("width")) {
        const ValueMark scaled = scaled_with(sheet, sheet.knows("track") ? "track" : "width");
        scale_each(draft, of_running_gear(draft, "track", "gauge"), by_track,
                   sheet.knows("track") ? given_by(sheet, "track") : scaled);
        draft.scale(".axle.*.spring_track", by_track, scaled);
        draft.scale(".axle.*.anti_roll_rate", square(by_track), scaled);
        stretch_inertia(draft, 1, by_width, scaled);
        reshape_body(draft, 1, {-1, 1}, {-by_width, by_width},
                     sheet.knows("width") ? given_by(sheet, "width") : scaled);
    }
    double by_height = 1;
    if (!body.empty() && (sheet.knows("height") || sheet.knows("ground_clearance"))) {
        const auto [low, high] = body[2];
        const double height = sheet.find("height").value_or(high);
        const double clearance = std::min(sheet.find("ground_clearance").value_or(low), 0.9 * height);
        reshape_body(draft, 2, {low, high}, {clearance, height},
                     given_by(sheet, sheet.knows("height") ? "height" : "ground_clearance"));
        by_height = height / high;
    }
    if (sheet.knows("height")) {
        scale_centre_height(draft, by_height, scaled_with(sheet, "height"));
    }
    draft.scale(".body.drag_area", by_width * by_height,
                {.note = "from " + sheet.class_name + ", scaled with the frontal area"});
}

void draft_tyres(const SpecSheet& sheet, const ProvingVehicle& model, VehicleDraft& draft) {
    for (const std::string key : {"tyre_size", "tyre_radius", "rolling_radius"}) {
        if (!sheet.knows(key)) {
            continue;
        }
        const std::vector<double>& size = sheet.known.at(key).values;
        if (!draft.has("tyre.*.*")) {
            throw BadInput(sheet.known.at(key).origin, key + ": " + sheet.class_name + " has no tyres",
                           "Leave it out.");
        }
        if (key == "rolling_radius" || !sheet.knows("rolling_radius")) {
            const double growth = size[0] / model.facts().wheel_radius;
            scale_each(draft, "brake_torque parking_brake_torque", growth, scaled_with(sheet, key));
            draft.scale("tyre.*.inertia", growth * square(growth), scaled_with(sheet, key));
        }
        for (const std::string& any : draft.keys("tyre.*.*")) {
            const std::string tyre = any.substr(0, any.rfind('.') + 1);
            if (size.size() > 1) {
                draft.set(tyre + "width", draft_number(size[1]) + " m", given_by(sheet, key));
            }
            if (!draft.is_fixed(tyre + "radius") && !draft.is_fixed(tyre + "rolling_radius")) {
                draft.remove(tyre + (key == "rolling_radius" ? "radius" : "rolling_radius"));
                draft.set(tyre + (key == "rolling_radius" ? key : "radius"), draft_number(size[0]) + " m",
                          given_by(sheet, key));
            }
        }
    }
}

void draft_resistances(const SpecSheet& sheet, VehicleDraft& draft) {
    if (const auto area = sheet.find("drag_area")) {
        draft.scale("body.drag_area", 0, given_by(sheet, "drag_area"));
        draft.set("body.drag_area", draft_number(*area) + " m2", given_by(sheet, "drag_area"));
    }
    if (const auto rolling = sheet.find("rolling_resistance")) {
        draft.rewrite(
            "rolling_resistance", Quantity::number, "", [&](double) { return *rolling; },
            given_by(sheet, "rolling_resistance"));
    }
    if (const auto limit = sheet.find("speed_limit")) {
        draft.remove("speed_limiter.enabled");
        draft.set("speed_limiter.speed", draft_number(*limit / kilometre_an_hour) + " km/h",
                  given_by(sheet, "speed_limit"));
    }
}

/// Weighs the draft, and changes it by `adjust` of what `reading` lacks, until the known value is met.
void meet_by_weighing(const SpecSheet& sheet, const std::string& key, double wanted, VehicleDraft& draft,
                      double (*reading)(const VehicleFacts&), const std::function<void(double)>& adjust) {
    for (int round = 0; round < 12; ++round) {
        const double now = reading(ProvingVehicle("", draft.tree()).facts());
        if (round > 0 && std::abs(now / wanted - 1) < 2e-4) {
            return;
        }
        adjust(std::abs(now / wanted - 1) < 5e-5 ? wanted : now);
    }
    throw BadInput(sheet.known.at(key).origin,
                   key + ": the keys of [vehicle] leave no way to give the vehicle this value",
                   "Keep only one of the two.");
}

void balance(const SpecSheet& sheet, VehicleDraft& draft) {
    const auto mass = sheet.knows("mass") || !sheet.knows("kerb_mass")
                          ? sheet.find("mass")
                          : sheet.find("kerb_mass").value_or(0) + payload_of(draft);
    if (mass) {
        const std::string key = sheet.knows("mass") ? "mass" : "kerb_mass";
        meet_by_weighing(
            sheet, key, *mass, draft, [](const VehicleFacts& facts) { return facts.mass; },
            [&](double now) {
                draft.rewrite(
                    ".body.mass", Quantity::mass, "kg", [&](double own) { return own + *mass - now; },
                    given_by(sheet, key));
            });
    }
    if (const auto height = sheet.find("cg_height")) {
        meet_by_weighing(
            sheet, "cg_height", *height, draft, [](const VehicleFacts& facts) { return facts.centre_height; },
            [&](double now) { scale_centre_height(draft, *height / now, given_by(sheet, "cg_height")); });
    }
    if (const auto load = sheet.find("front_axle_load")) {
        const std::vector<double> stations = stations_of(draft);
        const double per_kilogram = (stations.front() - stations.back()) /
                                    (payload_of(draft) + draft.values(".body.mass", Quantity::mass).at(0));
        const auto front_axle = [](const VehicleFacts& facts) {
            return (facts.wheel_loads[0] + facts.wheel_loads[1]) / standard_gravity;
        };
        meet_by_weighing(sheet, "front_axle_load", *load, draft, front_axle, [&](double now) {
            move_each(
                draft, ".body.cg[0] .payload.*.cg[0]",
                [&](double x) { return x + per_kilogram * (*load - now); },
                given_by(sheet, "front_axle_load"));
        });
    }
}

/// Refuses keys of [vehicle] that the drafting could not work with. Rules that span keys must wait for the
/// rest of the draft, which may well satisfy them.
void check_given_keys(const VehicleDraft& draft) {
    for (const auto& [pattern, quantity, count] : {std::tuple{".body.cg", Quantity::length, 3U},
                                                   {".body.inertia", Quantity::inertia, 3U},
                                                   {".body.mass", Quantity::mass, 1U}}) {
        if (draft.values(pattern, quantity).size() != count || stations_of(draft).empty()) {
            static_cast<void>(ProvingVehicle("", draft.tree())); // its reader says what is wrong
        }
    }
}

void check_targets(const SpecSheet& sheet, const ProvingVehicle& vehicle) {
    Problems problems;
    for (const SpecTarget& target : sheet.targets) {
        if (const std::string obstacle = target.run.obstacle(vehicle); !obstacle.empty()) {
            problems.add(
                target.origin,
                fmt::format("target.{}: the test does not apply to this vehicle: {}", target.name, obstacle),
                "Remove the target, choose another class, or give the missing part in [vehicle].");
        }
    }
    problems.throw_if_any();
}

} // namespace

ValueMark given_by(const SpecSheet& sheet, const std::string& key) {
    return {ValueSource::given, "by " + key, sheet.known.at(key).origin};
}

void load_with(VehicleDraft& draft, double mass, const ValueMark& mark) {
    const std::vector<std::string> payloads = draft.keys("payload.*.mass");
    if (const double now = payload_of(draft); now > 0) {
        draft.scale("payload.*.mass", mass / now, mark);
        draft.scale("payload.*.inertia", std::max(mass / now, 1e-6), {.note = "in proportion to its mass"});
    } else if (!payloads.empty()) {
        draft.set(payloads.front(), draft_number(mass) + " kg", mark);
    } else if (mass > 0) {
        const std::vector<double> centre = draft.values(".body.cg", Quantity::length);
        draft.set("payload.load.mass", draft_number(mass) + " kg", mark);
        draft.set("payload.load.cg",
                  fmt::format("[{} m, {} m, {} m]", centre.at(0), centre.at(1), centre.at(2)),
                  {.note = "at the body's"});
    }
}

void scale_tyre_radius(VehicleDraft& draft, double factor, const ValueMark& mark) {
    scale_each(draft, "tyre.*.radius tyre.*.rolling_radius", factor, mark);
}

void scale_centre_height(VehicleDraft& draft, double factor, const ValueMark& mark) {
    scale_each(draft, "body.cg[2] payload.*.cg[2]", factor, mark);
}

std::vector<std::pair<double, double>> body_extent(const VehicleDraft& draft) {
    const Bounds body = read_shape_bounds(setup_of(draft.tree(), "", {}).root().section("vehicle"));
    if (body.empty()) {
        return {};
    }
    return {{body.low.x, body.high.x}, {body.low.y, body.high.y}, {body.low.z, body.high.z}};
}

void reshape_body(VehicleDraft& draft, int axis, const std::vector<double>& from,
                  const std::vector<double>& to, const ValueMark& mark) {
    const Curve places(from, to);
    const auto moved = [&](double x) {
        return places(x) + (x - std::clamp(x, from.front(), from.back())) * places.slope_at(places.locate(x));
    };
    const std::string item = fmt::format("[{}]", axis);
    draft.rewrite(".shape.*.points" + item, Quantity::length, "m", moved, mark);
    for (const std::string& key : draft.keys(".shape.*.centre")) {
        const std::string centre = fmt::format(".{}{}", key, item);
        const std::string size = fmt::format(".{}.size{}", key.substr(0, key.rfind('.')), item);
        const double middle = draft.values(centre, Quantity::length).at(0);
        const double half = draft.has(size) ? draft.values(size, Quantity::length).at(0) / 2 : 0;
        draft.rewrite(
            centre, Quantity::length, "m",
            [&](double) { return (moved(middle + half) + moved(middle - half)) / 2; }, mark);
        draft.rewrite(
            size, Quantity::length, "m", [&](double) { return moved(middle + half) - moved(middle - half); },
            mark);
    }
}

VehicleDraft first_draft(const SpecSheet& sheet) {
    const ProvingVehicle model(sheet.class_name, sheet.class_vehicle);
    VehicleDraft draft(sheet.class_vehicle, "from " + sheet.class_name);
    draft.lay_over(sheet.given);
    check_given_keys(draft);
    draft_drivetrain(sheet, model, draft);
    draft_masses(sheet, model, draft);
    draft_body(sheet, model.facts(), draft);
    draft_wheelbase(sheet, draft);
    draft_width_and_height(sheet, draft);
    draft_tyres(sheet, model, draft);
    draft_resistances(sheet, draft);
    balance(sheet, draft);
    check_targets(sheet, ProvingVehicle("", draft.tree(), sheet.ground));
    return draft;
}

std::string summarise_spec_sheet(const std::string& name) {
    const SpecSheet sheet = read_spec_sheet(name);
    return fmt::format("{} known values and {} targets, in the class of {}. Before tuning:\n{}",
                       sheet.known.size(), sheet.targets.size(), sheet.class_name,
                       ProvingVehicle("", first_draft(sheet).tree()).summary());
}

} // namespace driveloop
