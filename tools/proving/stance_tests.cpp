#include "rt_core/math/scalar.h"
#include "tools/proving/catalogue.h"
#include "tools/proving/measuring.h"

#include <fmt/core.h>

#include <algorithm>

namespace driveloop {
namespace {

void run_ride_height(const ProvingJob& job, ProvingResult& result) {
    ProvingDrive drive(job, {.inputs = {{"driver.brake", 0.3}},
                             .traces = {{"wheel.*.travel", "Spring compression by the load", "mm", 1e3},
                                        wheel_load_trace()}});
    const double height = drive["body.z"];
    double settling = 0;
    drive.run(3, [&] { settling = std::max(settling, std::abs(drive["body.z"] - height)); });
    const std::vector<double> travel = drive.wheels("travel");
    const std::vector<double> loads = drive.wheels("load");
    const std::size_t last =
        (drive.facts().wheels.size() > 2 ? drive.facts().wheels.size() : loads.size()) - 1;
    result.set("settling", settling);
    result.set("front_sinkage", (travel[0] + travel[1]) / 2);
    result.set("rear_sinkage", (travel[last - 1] + travel[last]) / 2);
    result.set("front_axle_load", (loads[0] + loads[1]) / standard_gravity);
    result.passed = settling < 0.001;
    result.reason = "It should neither sink nor rise by 1 mm after the start.";
    if (drive["contact.ground_force"] > 0) {
        result.limited_by(LimitCause::geometry, "The body rests on the ground.");
    }
    result.charts = drive.charts();
}

/// Each point of a body that turns steadily circles (−vy / r, vx / r) in the body's frame.
void run_turning_circle(const ProvingJob& job, ProvingResult& result) {
    constexpr double pace = 1.4; // m/s
    const VehicleFacts& facts = job.vehicle.facts();
    ProvingDrive drive(
        job,
        {.speed = pace,
         .inputs = {{"driver.selector", 1}, {"driver.highest_gear", 1}, {"traction.off", 1}, {"esp.off", 1}},
         .traces = {yaw_rate_trace(), speed_trace()}});
    drive.crawl(pace);
    drive.steer(drive["steering.lock"], drive["steering.lock"] / 2);
    drive.run(7);
    double yaw_rate = 0;
    PlotPoint centre;
    drive.run(2, [&] {
        yaw_rate += drive["body.yaw_rate"];
        centre = {centre.x - drive["body.vy"], centre.y + drive["body.vx"]};
    });
    result.charts = drive.charts();
    if (yaw_rate * ProvingDrive::look_period < 1e-3) {
        result.limited_by(drive.speed() < 0.2 * pace ? LimitCause::torque : LimitCause::geometry,
                          "It does not turn.");
        return;
    }
    const auto circle = [&](double x, double y) {
        return 2 * std::hypot(x - centre.x / yaw_rate, y - centre.y / yaw_rate);
    };
    double kerb = 0;
    for (const GroundPose& wheel : facts.wheels) {
        kerb = std::max(kerb, circle(wheel.x, wheel.y));
    }
    result.set("diameter", kerb);
    result.set("centre_diameter", circle(0, 0));
    if (facts.has_body) {
        result.set("wall_diameter", std::max({kerb, circle(facts.front, -facts.width / 2),
                                              circle(facts.rear, -facts.width / 2)}));
    }
    const double steered_slip =
        std::abs(drive.wheels("slip_angle").front() + drive.wheels("slip_angle").at(1)) / 2;
    if (drive.speed() < 0.5 * pace && drive["driver.throttle"] > 0.99) {
        result.limited_by(LimitCause::torque, "The engine can hardly overcome the scrub.");
    } else if (facts.steers_by_wheels && steered_slip > 0.15) {
        result.limited_by(LimitCause::grip,
                          fmt::format("The front tyres slide at {:.0f} deg.", steered_slip / degree));
    } else {
        result.limited_by(LimitCause::geometry, "The steering is at full lock.");
    }
}

} // namespace

std::vector<ProvingTest> stance_tests() {
    return {
        {"ride_height",
         "Settling at the start",
         "Standing for 3 s with its load.",
         {{"settling", "Settling", Quantity::length, "mm", 2},
          {"front_sinkage", "Front springs' sinkage under the load", Quantity::length, "mm"},
          {"rear_sinkage", "Rear springs' sinkage under the load", Quantity::length, "mm"},
          {"front_axle_load", "Front axle load", Quantity::mass, "kg", 0}},
         run_ride_height},
        {"turning_circle",
         "Turning circle",
         "At walking pace on full left lock. It is the first unit's, in a chain.",
         {{"diameter", "Diameter between kerbs", Quantity::length, "m", 2},
          {"wall_diameter", "Diameter between walls", Quantity::length, "m", 2},
          {"centre_diameter", "Diameter at the centre of gravity", Quantity::length, "m", 2}},
         run_turning_circle},
    };
}

} // namespace driveloop
