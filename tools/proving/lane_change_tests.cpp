#include "rt_core/math/scalar.h"
#include "tools/proving/catalogue.h"
#include "tools/proving/measuring.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

namespace driveloop {
namespace {

constexpr double run_up = 30; // m from the start to the first cones

/// A lane of cones, in m: along the course from its first cones, and to the left of the entry's centre line.
struct ConeLane {
    double begin = 0;
    double end = 0;
    double right = 0;
    double width = 0;

    [[nodiscard]] double centre() const { return right + width / 2; }
};

struct LaneCourse {
    std::array<ConeLane, 3> lanes;
    bool coasts = false; ///< the throttle is released 2 m after the entry
};

/// The side lane's 3.5 m is taken between the right-hand lines.
LaneCourse double_lane_change(double width) {
    const double entry = 1.1 * width + 0.25;
    const double right = -entry / 2;
    return {{{{0, 15, right, entry},
              {45, 70, right + 3.5, 1.2 * width + 0.25},
              {95, 125, right, 1.3 * width + 0.25}}}};
}

LaneCourse obstacle_avoidance(double width) {
    const double entry = 1.1 * width + 0.25;
    const double right = -entry / 2;
    return {{{{0, 12, right, entry},
              {25.5, 36.5, right + entry + 1, width + 1},
              {49, 61, right, std::max(3.0, 1.3 * width + 0.25)}}},
            true};
}

/// The line that the driver aims for. Each change is a half wave of a cosine that overlaps its lanes by
/// `cut`.
GroundPath line_through(const LaneCourse& course, double cut) {
    std::vector<double> x;
    std::vector<double> y;
    for (int metre = 0; metre <= static_cast<int>(run_up + course.lanes.back().end) + 30; ++metre) {
        double left = 0;
        for (std::size_t i = 0; i + 1 < course.lanes.size(); ++i) {
            const ConeLane& from = course.lanes.at(i);
            const ConeLane& to = course.lanes.at(i + 1);
            const double share = clamp01((metre - run_up - from.end + cut) / (to.begin - from.end + 2 * cut));
            left += (to.centre() - from.centre()) * (1 - std::cos(math::pi * share)) / 2;
        }
        x.push_back(metre);
        y.push_back(left);
    }
    return {x, y};
}

/// Whether the body's side, between the first unit's axles, is outside a lane that it is in.
bool touches_cone(const ProvingDrive& drive, const LaneCourse& course) {
    const VehicleFacts& facts = drive.facts();
    const double sin = std::sin(drive["body.yaw"]);
    const double cos = std::cos(drive["body.yaw"]);
    return std::ranges::any_of(facts.wheels, [&](const GroundPose& wheel) {
        const double side = std::copysign(facts.width / 2, wheel.y);
        const double x = drive["body.x"] + cos * wheel.x - sin * side - run_up;
        const double y = drive["body.y"] + sin * wheel.x + cos * side;
        return std::ranges::any_of(course.lanes, [&](const ConeLane& lane) {
            return x >= lane.begin && x <= lane.end && std::abs(y - lane.centre()) > lane.width / 2;
        });
    });
}

Chart course_chart(const LaneCourse& course, std::vector<PlotPoint> driven) {
    Chart chart{"Path of the centre of gravity between the cones",
                "along, m",
                "to the left, m",
                {{"", std::move(driven)}}};
    for (const ConeLane& lane : course.lanes) {
        for (const double side : {lane.right, lane.right + lane.width}) {
            chart.lines.push_back({.points = {{lane.begin, side}, {lane.end, side}}, .colour = 6});
        }
    }
    return chart;
}

/// One run. If it passes, `result` gets its charts; and otherwise the reason, if it came further than
/// `furthest`.
bool drive_course(const ProvingJob& job, const LaneCourse& course, double speed, double cut, double& furthest,
                  ProvingResult& result) {
    const GroundPath line = line_through(course, cut);
    ProvingDrive drive(job, {.speed = speed,
                             .inputs = {{"driver.selector", 1}},
                             .traces = {{"body.ay", "Lateral acceleration", "m/s²"}}});
    drive.follow(line);
    drive.hold_speed(speed);
    std::vector<PlotPoint> driven;
    double grip = 0;
    double acceleration = 0;
    double roll = 0;
    const double end = course.lanes.back().end + drive.facts().length;
    bool failed = false;
    drive.run_until(4 * (run_up + end) / speed, [&] {
        driven.push_back({drive["body.x"] - run_up, drive["body.y"]});
        if (course.coasts && driven.back().x > 2) {
            drive.release_pedals();
        }
        grip = std::max(grip, drive.grip_used());
        acceleration = std::max(acceleration, std::abs(drive["body.ay"]));
        roll = std::max(roll, std::abs(drive["body.roll"]));
        failed = drive.is_tipping() || touches_cone(drive, course);
        return failed || driven.back().x > end;
    });
    if (!failed && driven.back().x > course.lanes.back().end) {
        result.set("acceleration", acceleration);
        result.set("roll", roll);
        result.charts = drive.charts();
        result.charts.insert(result.charts.begin(), course_chart(course, std::move(driven)));
        return true;
    }
    if (driven.back().x < furthest) {
        return false;
    }
    furthest = driven.back().x;
    const std::string touch = fmt::format(
        "At {:.0f} km/h it touches a cone {:.0f} m into the course, having used {:.0f} % of the grip.",
        speed / kilometre_an_hour, driven.back().x, 100 * grip);
    if (drive.is_tipping()) {
        result.limited_by(
            LimitCause::tipping,
            fmt::format("At {:.0f} km/h the inner wheels leave the ground.", speed / kilometre_an_hour));
    } else {
        result.limited_by(grip > 0.6 ? LimitCause::grip : LimitCause::geometry, touch);
    }
    return false;
}

void find_fastest(const ProvingJob& job, const LaneCourse& course, ProvingResult& result) {
    const double most = job.vehicle.facts().likely_top_speed;
    const SearchResult found =
        search_limit(30 * kilometre_an_hour, 1.4, most, 1.5 * kilometre_an_hour, [&](double speed) {
            double furthest = -unlimited;
            // The driver is given a few lines to try, as a real one would be given several runs.
            return speed > 5 * kilometre_an_hour &&
                   std::ranges::any_of(std::array{2.0, 5.0, 0.0, 8.0}, [&](double cut) {
                       return drive_course(job, course, speed, cut, furthest, result);
                   });
        });
    result.set("speed", found.passed > 0 ? found.passed : std::nan(""));
    if (std::isinf(found.failed)) {
        result.limited_by(most < job.vehicle.facts().speed_limit &&
                                  most < job.vehicle.governed_speed_in(job.vehicle.gears())
                              ? LimitCause::torque
                              : LimitCause::governor,
                          "It gets through at about its top speed.");
    }
}

void run_lane_change(const ProvingJob& job, ProvingResult& result) {
    find_fastest(job, double_lane_change(job.vehicle.facts().width), result);
}

void run_obstacle_avoidance(const ProvingJob& job, ProvingResult& result) {
    find_fastest(job, obstacle_avoidance(job.vehicle.facts().width), result);
}

std::string too_heavy(const ProvingVehicle& vehicle) {
    return vehicle.facts().mass > 3500 ? "the course is for vehicles of up to 3500 kg" : "";
}

} // namespace

std::vector<ProvingTest> lane_change_tests() {
    const std::vector<ProvingFigure> figures{
        {"speed", "Greatest entry speed", Quantity::speed, "km/h", 0},
        {"acceleration", "Greatest lateral acceleration", Quantity::acceleration, "m/s²"},
        {"roll", "Greatest roll", Quantity::angle, "deg"}};
    const std::string method = "The fastest run of the built-in driver that touches no cone";
    return {{"lane_change", "Double lane change, ISO 3888-1", method + ", at a held speed.", figures,
             run_lane_change},
            {"obstacle_avoidance", "Obstacle avoidance, ISO 3888-2",
             method + ", coasting from 2 m after the entry.", figures, run_obstacle_avoidance, too_heavy}};
}

} // namespace driveloop
