#include "rt_core/driveline/driveline.h"
#include "tools/proving/catalogue.h"
#include "tools/proving/measuring.h"

#include <fmt/core.h>

#include <algorithm>

namespace driveloop {
namespace {

constexpr double walking_pace = 1; // m/s

/// In the lowest gear with every lock on. Traction control is off, since the driver does its work.
DriveStart crawling(double speed) {
    return {.speed = speed,
            .inputs = {{"driver.selector", 1},
                       {"driver.gear", 1},
                       {"driver.highest_gear", 1},
                       {"driver.low_range", 1},
                       {"driver.diff_lock", 1},
                       {"traction.off", 1},
                       {"esp.off", 1}}};
}

/// Walking pace, or with a clutch the speed at which the lowest gear turns the engine at `engine_speed`.
double crawling_speed(const ProvingVehicle& vehicle, double engine_speed) {
    const DrivelineSettings& driveline = vehicle.driveline();
    const auto in_lowest = [&](double speed) {
        return vehicle.speed_in_gear(1, speed) / driveline.final_drive.low_range;
    };
    return driveline.clutch ? in_lowest(engine_speed)
                            : std::min(walking_pace, in_lowest(0.5 * driveline.engine.curves.governed_speed));
}

/// Names what has stopped a crawling vehicle.
void explain_stall(const ProvingDrive& drive, ProvingResult& result) {
    if (drive.wheel_speed() > 1.2 * std::max(drive.speed(), 0.0) + 0.05) {
        result.limited_by(LimitCause::grip, fmt::format("The driven wheels spin, at {:.0f} % throttle.",
                                                        100 * drive["driver.throttle"]));
    } else {
        result.limited_by(LimitCause::torque,
                          fmt::format("The engine gives its full {:.0f} N·m at {:.0f} rpm.",
                                      drive["engine.torque"], drive["engine.speed"] / rpm));
    }
}

/// Steepens the hill under a crawling vehicle, quickly up to `slow_from` and then at `rate` a second, until
/// it falls back. Gives the steepest grade that its pull would have held at a steady speed.
double climb(const ProvingJob& job, double slow_from, double rate, ProvingResult& result) {
    constexpr double quick_rate = 0.04; // 1/s
    constexpr double window = 0.5;      // s
    const EngineCurves& engine = job.vehicle.driveline().engine.curves;
    const double speed = crawling_speed(job.vehicle, 0.85 * engine.governed_speed);
    DriveStart start = crawling(speed);
    start.traces = {{"road.grade", "Grade", "%", 100}, speed_trace(), wheel_load_trace()};
    ProvingDrive drive(job, start);
    drive.crawl(speed);
    const double level = drive["body.pitch"];
    double grade = 0;
    double steepest = 0;
    for (int at_most = 0; at_most < 20; at_most += grade < 1 ? 0 : 1) {
        const DriveMark before = mark_of(drive);
        const double middle = grade;
        drive.run(window, [&] {
            grade =
                std::min(grade + (grade < slow_from ? quick_rate : rate) * ProvingDrive::look_period, 1.0);
            drive.set("road.grade", grade);
        });
        const DriveMark now = mark_of(drive);
        if (drive["body.pitch"] < level - 0.25) {
            result.limited_by(LimitCause::tipping, "The front wheels leave the ground.");
            break;
        }
        if (drive.speed() < 0.4 * speed && drive.time() > 3) {
            explain_stall(drive, result);
            break;
        }
        // Speed that is being lost does some of the lifting, and that share is taken off.
        const double borrowed = std::max(before.motion - now.motion, 0.0) /
                                (drive.facts().mass * standard_gravity * (now.distance - before.distance));
        const double sine = std::sin(std::atan((middle + grade) / 2)) - borrowed;
        steepest = std::max(steepest, std::tan(std::asin(clamp01(sine))));
    }
    result.charts = drive.charts();
    return steepest;
}

void run_grade(const ProvingJob& job, ProvingResult& result) {
    ProvingResult rough_result = result;
    const double rough = climb({job.vehicle, job.conditions, false}, 0, 0.03, rough_result);
    result.set("grade", climb(job, 0.8 * rough - 0.02, 0.002 + 0.006 * rough, result));
    if (result.limit == LimitCause::none) {
        result.reason = "It climbs the steepest grade that is tried, 100 %.";
    }
}

void run_side_slope(const ProvingJob& job, ProvingResult& result) {
    const auto stands_on = [&](double grade) {
        ProvingDrive drive(job, {.inputs = {{"driver.brake", 1}, {"driver.parking_brake", 1}},
                                 .overrides = {fmt::format("ground.cross_grade={}", grade)},
                                 .traces = {wheel_load_trace()}});
        drive.steer(0, 1);
        const auto leans = [&] { return drive.greatest_roll() > std::atan(grade) + 0.35; };
        const bool moved = drive.run_until(3, [&] { return leans() || drive["body.distance"] > 0.3; });
        const std::vector<double> loads = drive.wheels("load");
        double uphill = 0;
        for (std::size_t w = 0; w < loads.size(); w += 2) {
            uphill += loads[w] / (drive.facts().mass * standard_gravity);
        }
        if (leans() || uphill < 1e-4) {
            result.limited_by(LimitCause::tipping, "The uphill wheels leave the ground.");
        } else if (moved) {
            result.limited_by(
                LimitCause::grip,
                fmt::format("It slides, with {:.0f} % of its weight on the uphill wheels.", 100 * uphill));
        } else {
            result.charts = drive.charts();
        }
        return !moved && uphill >= 1e-4;
    };
    const double grade = search_limit(0.4, 1.5, 3, 0.002, stands_on).passed;
    result.set("grade", grade);
    result.set("angle", std::atan(grade));
}

/// One kind of obstacle, whose near edge is `ahead` of the start.
struct ObstacleKind {
    std::vector<std::string> (*ground)(double ahead, double size);
    double length_per_size; ///< along the way
    double wheel_bound;     ///< the size, in wheel radii, from which a lone wheel cannot roll over it
    const char* wheel_reason;
};

/// Crawls at the obstacle, and says whether all of the vehicle got past. If not, `result` is told why.
bool cross(const ProvingJob& job, const ObstacleKind& kind, double size, ProvingResult& result) {
    const VehicleFacts& facts = job.vehicle.facts();
    const double speed = crawling_speed(job.vehicle, 1.4 * job.vehicle.driveline().engine.curves.idle_speed);
    const double ahead = facts.front + 2 * speed;
    DriveStart start = crawling(speed);
    start.overrides = kind.ground(ahead, size);
    start.traces = {speed_trace(), {"body.pitch", "Pitch, nose up", "deg", -1 / degree}};
    ProvingDrive drive(job, start);
    drive.crawl(speed);
    const double clear = ahead + kind.length_per_size * size + facts.length - facts.front + 0.5;
    PlotPoint furthest; // s and m
    double touched = -unlimited;
    const auto overturned = [&] {
        return std::max(std::abs(drive["body.pitch"]), std::abs(drive["body.roll"])) > 1;
    };
    drive.run_until(60 + 2 * clear / speed, [&] {
        furthest = drive["body.x"] > furthest.y + 0.03 ? PlotPoint{drive.time(), drive["body.x"]} : furthest;
        touched = drive["contact.ground_force"] > 0 ? drive.time() : touched;
        return furthest.y > clear || overturned() || drive.time() > furthest.x + 5;
    });
    if (furthest.y > clear) {
        result.charts = drive.charts();
        return true;
    }
    if (overturned()) {
        result.limited_by(LimitCause::tipping, "It overturns.");
    } else if (touched > drive.time() - 1) {
        result.limited_by(LimitCause::geometry, "The body strikes or rests on the ground.");
    } else if (size >= kind.wheel_bound * facts.wheel_radius) {
        result.limited_by(LimitCause::geometry, kind.wheel_reason);
    } else {
        explain_stall(drive, result);
    }
    return false;
}

void find_greatest(const ProvingJob& job, const ObstacleKind& kind, ProvingResult& result) {
    const double first = 0.5 * kind.wheel_bound * job.vehicle.facts().wheel_radius;
    result.figures.front().value = search_limit(first, 1.6, 8, 0.03 * first, [&](double size) {
                                       return cross(job, kind, size, result);
                                   }).passed;
    if (!job.vehicle.facts().has_body) {
        result.notes.emplace_back(
            "The vehicle file gives the body no shape, so only the wheels met the obstacle.");
    }
}

void run_step(const ProvingJob& job, ProvingResult& result) {
    const auto ground = [](double ahead, double height) {
        return std::vector{fmt::format("ground.step.test.x={}", ahead),
                           fmt::format("ground.step.test.height={}", height)};
    };
    find_greatest(job, {ground, 0, 1, "The step is as high as the leading wheels' radius, or higher."},
                  result);
}

void run_ditch(const ProvingJob& job, ProvingResult& result) {
    const auto ground = [](double ahead, double width) {
        return std::vector{fmt::format("ground.ditch.test.x={}", ahead + width / 2),
                           fmt::format("ground.ditch.test.length={}", width),
                           fmt::format("ground.ditch.test.depth={}", 1 + width)};
    };
    find_greatest(job, {ground, 1, 2, "The wheels drop into the ditch."}, result);
}

void run_half_round(const ProvingJob& job, ProvingResult& result) {
    const auto ground = [](double ahead, double height) {
        return std::vector{fmt::format("ground.half_round.test.x={}", ahead + height),
                           fmt::format("ground.half_round.test.height={}", height)};
    };
    find_greatest(job, {ground, 2, 2, "The obstacle is as tall as the wheels."}, result);
}

} // namespace

std::vector<ProvingTest> terrain_tests() {
    const ProvingFigure grade{"grade", "Grade", Quantity::number, "%"};
    const ProvingFigure height{"height", "Height", Quantity::length, "m", 2};
    const std::string crawl = ", at a crawl in the lowest gear with every differential lock on.";
    return {
        {"grade", "Steepest climb", "The hill is slowly made steeper" + crawl, {grade}, run_grade},
        {"side_slope",
         "Steepest side slope",
         "Standing braked across the slope, until it tips or slides.",
         {grade, {"angle", "Angle", Quantity::angle, "deg"}},
         run_side_slope},
        {"step", "Highest step", "Square on to an upright step" + crawl, {height}, run_step},
        {"ditch",
         "Widest ditch",
         "Square on to a deep ditch with upright sides" + crawl,
         {{"width", "Width", Quantity::length, "m", 2}},
         run_ditch},
        {"half_round",
         "Highest half-round",
         "Square on to a half cylinder" + crawl,
         {height},
         run_half_round},
    };
}

} // namespace driveloop
