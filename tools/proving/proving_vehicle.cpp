#include "tools/proving/proving_vehicle.h"

#include "config/reader/bodies/shapes.h"
#include "config/reader/toml/content.h"
#include "config/reader/toml/loader.h"
#include "config/reader/toml/override.h"
#include "config/reader/world_reader.h"
#include "rt_core/world/simulation.h"

#include <algorithm>
#include <cmath>
#include <iterator>

namespace driveloop {
namespace {

WorldSettings finished_world(const Document& document) {
    WorldSettings world = read_world(document.root());
    document.finish();
    return world;
}

/// Where the engine's greatest power meets air drag and a usual rolling resistance.
double power_limited_speed(const WorldSettings& world, double mass) {
    const EngineCurves& engine = world.vehicle.driveline.engine.curves;
    double power = 0;
    for (const double speed : engine.full_load.x()) {
        power = std::max(power, 0.85 * std::min(speed, engine.governed_speed) * engine.full_load(speed));
    }
    const double rolling = world.vehicle.unit.tyres.front().rolling_resistance * mass * standard_gravity;
    double air = 0;
    for (std::size_t unit = 0; unit < world.vehicle.unit_count(); ++unit) {
        air += world.ground.air_density * world.vehicle.unit_at(unit).drag_area / 2;
    }
    double speed = 1;
    while (speed < 150 && speed * (rolling + air * square(speed)) < power) {
        speed += 0.25;
    }
    return speed;
}

void measure_wheels(const UnitSettings& unit, const EcuCalibration& calibration, VehicleFacts& facts) {
    for (std::size_t w = 0; w < std::min(calibration.wheels.size(), 2 * unit.axles.size()); ++w) {
        const WheelCalibration& wheel = calibration.wheels[w];
        const double face = std::abs(wheel.left) + unit.tyres[w / 2].width / 2;
        facts.wheels.push_back({wheel.ahead, std::copysign(face, wheel.left)});
        facts.front = std::max(facts.front, wheel.ahead + wheel.radius);
        facts.rear = std::min(facts.rear, wheel.ahead - wheel.radius);
        facts.width = std::max(facts.width, 2 * face);
        facts.wheel_radius = std::max(facts.wheel_radius, wheel.radius);
        facts.steers_by_wheels = facts.steers_by_wheels || wheel.steered;
    }
}

} // namespace

Node load_vehicle_tree(const std::string& name, const Origin& origin, std::vector<std::string>& files) {
    Loader loader;
    Node tree = loader.load_named(
        {.type = Node::Type::text, .key = "vehicle", .origin = origin, .text = name}, FileKind::vehicle);
    std::ranges::copy(loader.files(), std::back_inserter(files));
    return tree;
}

Document setup_of(Node vehicle, const std::string& scenario, const std::vector<std::string>& overrides) {
    const auto content = std::make_shared<DocumentContent>();
    if (!scenario.empty()) {
        content->root = Loader().load_named({.type = Node::Type::text, .text = scenario}, FileKind::scenario);
    }
    vehicle.key = "vehicle";
    content->root.put(std::move(vehicle));
    for (const std::string& setting : overrides) {
        apply_override(content->root, parse_override(setting));
    }
    return Document(content);
}

ProvingVehicle::ProvingVehicle(std::string name, const Node& vehicle, std::vector<std::string> overrides)
    : name_(std::move(name)), tree_(std::make_shared<const Node>(vehicle)), overrides_(std::move(overrides)) {
    const Document document = setup_of(vehicle, "", overrides_);
    world_ = std::make_shared<const WorldSettings>(finished_world(document));
    files_ = document.files();
    weigh();
    if (const Bounds body = read_shape_bounds(document.root().section("vehicle")); !body.empty()) {
        const double centre = world_->vehicle.unit.axles.front().x - facts_.wheels.front().x;
        facts_.front = std::max(facts_.front, body.high.x - centre);
        facts_.rear = std::min(facts_.rear, body.low.x - centre);
        facts_.width = std::max(facts_.width, body.size().y);
        facts_.has_body = true;
    }
    facts_.length = facts_.front - facts_.rear;
    for (const FollowerSettings& follower : world_->vehicle.followers) {
        const Bounds body =
            read_shape_bounds(document.root().section("vehicle").section("unit").section(follower.name));
        const double last_axle = follower.unit.axles.empty() ? 0 : follower.unit.axles.back().x;
        facts_.length += follower.parked
                             ? 0
                             : follower.joint.pin.x - std::min(body.low.x, last_axle - facts_.wheel_radius);
    }
}

void ProvingVehicle::weigh() {
    Simulation simulation(compile(*world_));
    simulation.start();
    const EcuCalibration& calibration = simulation.model().vehicle.calibration();
    while (const auto load = simulation.table().find(wheel_prefix(facts_.wheel_loads.size()) + "load")) {
        facts_.mass += facts_.wheel_loads.emplace_back(simulation.signals()[*load]) / standard_gravity;
    }
    measure_wheels(world_->vehicle.unit, calibration, facts_);
    const ControllerSettings& control = world_->vehicle.control;
    facts_.centre_height = calibration.centre_height;
    facts_.final_gearing = calibration.final_gearing;
    facts_.speed_limit = control.speed.limiter_enabled ? control.speed.limit : unlimited;
    facts_.likely_top_speed =
        std::min({governed_speed_in(gears()), facts_.speed_limit, power_limited_speed(*world_, facts_.mass)});
    facts_.friction = simulation.model().ground.at(0, 0).friction;
    facts_.has_abs = control.assists.abs.enabled;
}

const DrivelineSettings& ProvingVehicle::driveline() const noexcept {
    return world_->vehicle.driveline;
}

const ShiftSettings& ProvingVehicle::shifting() const noexcept {
    return world_->vehicle.control.shifting;
}

std::string ProvingVehicle::summary() const {
    return summarise(world_->vehicle);
}

int ProvingVehicle::gears() const noexcept {
    return static_cast<int>(driveline().gearbox.ratios.size());
}

double ProvingVehicle::speed_in_gear(int gear, double engine_speed) const noexcept {
    return engine_speed / (gear_ratio(driveline().gearbox, gear) * facts_.final_gearing);
}

double ProvingVehicle::governed_speed_in(int gear) const noexcept {
    return speed_in_gear(gear, driveline().engine.curves.governed_speed);
}

WorldSettings ProvingVehicle::world(const std::vector<std::string>& overrides) const {
    if (overrides.empty()) {
        return *world_;
    }
    std::vector<std::string> all = overrides_;
    std::ranges::copy(overrides, std::back_inserter(all));
    return finished_world(setup_of(*tree_, "", all));
}

Document ProvingVehicle::in_scenario(const std::string& scenario) const {
    std::vector<std::string> kept = overrides_;
    std::erase_if(kept, [](const std::string& setting) { return setting.starts_with("ground."); });
    return setup_of(*tree_, scenario, kept);
}

} // namespace driveloop
