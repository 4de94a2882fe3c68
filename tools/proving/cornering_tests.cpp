#include "rt_core/world/model.h"
#include "tools/proving/catalogue.h"
#include "tools/proving/measuring.h"

#include <fmt/core.h>

#include <algorithm>

namespace driveloop {
namespace {

/// In drive at a speed, with the assists that would brake it in a bend switched off.
DriveStart unassisted(double speed) {
    return {.speed = speed, .inputs = {{"driver.selector", 1}, {"esp.off", 1}, {"roll_stability.off", 1}}};
}

/// Means over 3 s on the circle, with the signs of a left turn.
struct CirclePoint {
    double acceleration = 0; ///< m/s², level and towards the centre
    double rim = 0;          ///< rad
    double roll = 0;
    double sideslip = 0;
};

/// For a vehicle that holds the circle but can go no faster.
void blame_the_drive(const ProvingJob& job, ProvingDrive& drive, ProvingResult& result) {
    if (wheels_spin(drive)) {
        result.limited_by(LimitCause::grip, "The inner driven wheel spins.");
    } else {
        result.limited_by(is_governed(drive, job.vehicle) ? LimitCause::governor : LimitCause::torque,
                          "It can go no faster round this circle.");
    }
}

/// Goes faster round the circle in steps until it can no longer be held, which `result` is told the reason
/// of.
std::vector<CirclePoint> drive_circle(const ProvingJob& job, double radius, double way,
                                      ProvingResult& result) {
    constexpr double step = 0.4;     // m/s²
    constexpr double off_path = 1.0; // m
    const GroundPath circle(GroundPose{}, {{2e4, way / radius}});
    ProvingDrive drive(job, unassisted(std::sqrt(step * radius)));
    drive.follow(circle);
    std::vector<CirclePoint> points;
    const auto lost = [&] {
        return drive.is_tipping() || (!points.empty() && std::abs(drive.path_error()) > off_path);
    };
    for (int count = 1; count < 100; ++count) {
        const double speed = std::sqrt(count * step * radius);
        const double from = drive.speed();
        const double began = drive.time();
        const auto ease = [&] {
            drive.hold_speed(blend(from, speed, smooth_step((drive.time() - began) / 3)));
            return lost() || (drive.time() > began + 5 && std::abs(drive.speed() - speed) < 0.01 * speed);
        };
        const bool reached = drive.run_until(30, ease);
        CirclePoint mean;
        double looks = 0;
        const auto average = [&] {
            ++looks;
            mean.acceleration +=
                (way * drive["body.yaw_rate"] * drive["body.speed"] - mean.acceleration) / looks;
            mean.rim += (way * drive["driver.steering"] - mean.rim) / looks;
            mean.roll += (way * drive["body.roll"] - mean.roll) / looks;
            mean.sideslip += (way * drive["body.sideslip"] - mean.sideslip) / looks;
            return lost();
        };
        const bool left = lost() || drive.run_until(3, average);
        if (drive.is_tipping()) {
            result.limited_by(LimitCause::tipping, "The inner wheels leave the ground.");
        } else if (left) {
            result.limited_by(LimitCause::grip,
                              way * drive["body.sideslip"] < -0.2 ? "The tail slides out." : "It runs wide.");
        } else {
            points.push_back(mean);
            if (reached) {
                continue;
            }
            blame_the_drive(job, drive, result);
        }
        break;
    }
    return points;
}

void run_steady_circle(const ProvingJob& job, ProvingResult& result) {
    const double radius = job.vehicle.facts().likely_top_speed > 35 ? 100 : 40;
    const std::array sides{drive_circle(job, radius, -1, result), drive_circle(job, radius, 1, result)};
    double greatest = unlimited;
    for (const std::vector<CirclePoint>& points : sides) {
        greatest = std::min(greatest, points.empty() ? 0 : points.back().acceleration);
    }
    const auto gradient = [&](double CirclePoint::* angle, const char* title) {
        Chart chart{title, "lateral acceleration, m/s²", "deg", {{"right turn"}, {"left turn"}}};
        std::vector<PlotPoint> linear;
        for (std::size_t side = 0; side < sides.size(); ++side) {
            for (const CirclePoint& point : sides.at(side)) {
                chart.lines[side].points.push_back({point.acceleration, point.*angle / degree});
                if (point.acceleration < std::clamp(0.6 * greatest, 1.0, 3.8)) {
                    linear.push_back({point.acceleration / standard_gravity, point.*angle});
                }
            }
        }
        result.charts.push_back(std::move(chart));
        return slope_through(linear);
    };
    const double rim = gradient(&CirclePoint::rim, "Steering wheel angle");
    result.set("acceleration", greatest);
    result.set("steering", rim);
    result.set("understeer", job.vehicle.facts().steers_by_wheels
                                 ? rim / job.vehicle.world().vehicle.steering.ratio
                                 : std::nan(""));
    result.set("roll", gradient(&CirclePoint::roll, "Roll"));
    result.set("sideslip", gradient(&CirclePoint::sideslip, "Sideslip"));
    result.notes.push_back(fmt::format("The radius is {:.0f} m.", radius));
}

/// Points of a response against the time since the rim passed half of its step.
using StepResponse = std::vector<PlotPoint>;

struct SteerRun {
    StepResponse yaw_rate;
    StepResponse acceleration;
    bool tipped = false;
    bool spun = false;
};

SteerRun steer_step(const ProvingJob& job, double angle) {
    constexpr double turning_time = 0.125; // s, which makes 0.1 s from 10 to 90 %
    const double speed = job.conditions.from.value_or(0);
    ProvingDrive drive(job, unassisted(speed));
    drive.hold_speed(speed);
    drive.run(3);
    drive.steer(angle, angle / turning_time);
    const double zero = drive.time() + turning_time / 2;
    SteerRun run;
    drive.run_until(6, [&] {
        run.yaw_rate.push_back({drive.time() - zero, drive["body.yaw_rate"]});
        run.acceleration.push_back({drive.time() - zero, drive["body.ay"]});
        run.tipped = drive.is_tipping();
        run.spun = std::abs(drive["body.sideslip"]) > 0.35;
        return run.tipped || run.spun;
    });
    return run;
}

/// Sets the figures whose names begin with `prefix`, and adds the chart.
void measure_response(StepResponse response, const std::string& prefix, Chart chart, double scale,
                      ProvingResult& result) {
    const double steady = response.back().y;
    const PlotPoint peak = std::ranges::max(response, {}, &PlotPoint::y);
    const double overshoot = peak.y / steady - 1;
    result.set(prefix + "_time", std::ranges::find_if(response, [&](const PlotPoint& point) {
                                     return point.y / steady >= 0.9;
                                 })->x);
    result.set(prefix + "_overshoot", overshoot);
    result.set(prefix + "_peak_time", overshoot > 0.01 ? peak.x : std::nan(""));
    for (PlotPoint& point : response) {
        point.y *= scale;
    }
    chart.lines.push_back({"", std::move(response)});
    result.charts.push_back(std::move(chart));
}

void run_step_steer(const ProvingJob& job, ProvingResult& result) {
    const VehicleFacts& facts = job.vehicle.facts();
    const double lock = job.vehicle.world().vehicle.steering.lock;
    double wanted = 4; // m/s²
    double angle = std::min(lock, 0.01 * lock * square(30 / std::max(job.conditions.from.value_or(0), 1.0)));
    std::optional<std::pair<double, SteerRun>> held;
    for (int tries = 0; tries < 8; ++tries) {
        SteerRun run = steer_step(job, angle);
        const double reached = run.acceleration.back().y;
        if (run.tipped || run.spun) {
            result.limited_by(run.tipped ? LimitCause::tipping : LimitCause::grip,
                              fmt::format("It {} on the way to {:.1f} m/s², so the step is smaller.",
                                          run.tipped ? "tips" : "spins", wanted));
            wanted *= 0.75;
            angle *= 0.6;
        } else if (reached > 0.01 * facts.friction) {
            held = {angle, std::move(run)};
            if (std::abs(reached / wanted - 1) < 0.01 || (angle == lock && reached < wanted)) {
                break;
            }
            angle = std::min(angle * std::min(wanted / reached, 4.0), lock);
        } else {
            angle = std::min(3 * angle, lock); // it has yet to answer the rim
        }
    }
    if (!held) {
        return;
    }
    const auto& [step, run] = *held;
    result.set("steering", step);
    result.set("acceleration", run.acceleration.back().y);
    result.set("yaw_gain", run.yaw_rate.back().y / step);
    measure_response(run.yaw_rate, "yaw", {"Yaw rate", "time, s", "deg/s"}, 1 / degree, result);
    measure_response(run.acceleration, "lateral", {"Lateral acceleration", "time, s", "m/s²"}, 1, result);
}

} // namespace

std::vector<ProvingTest> cornering_tests() {
    const auto per_g = [](const char* name, const std::string& label) {
        return ProvingFigure{name, label + " for each g", Quantity::angle, "deg", 2};
    };
    const auto seconds = [](const char* name, const char* label) {
        return ProvingFigure{name, label, Quantity::time, "s", 2};
    };
    return {
        {"steady_circle",
         "Steady circle, ISO 4138",
         "Both ways round a constant radius in steps of 0.4 m/s², with stability control off. Gradients are "
         "from the lower steps.",
         {{"acceleration", "Greatest steady lateral acceleration", Quantity::acceleration, "m/s²", 2},
          per_g("understeer", "Understeer"),
          per_g("steering", "Steering wheel angle"),
          per_g("roll", "Roll"),
          per_g("sideslip", "Sideslip")},
         run_steady_circle},
        {"step_steer",
         "Step steer, ISO 7401,",
         "A step to the angle that gives a steady 4 m/s², with stability control off. Times count from half "
         "of the step.",
         {seconds("yaw_time", "Yaw rate: time to 90 %"),
          seconds("yaw_peak_time", "Yaw rate: time to the peak"),
          {"yaw_overshoot", "Yaw rate: overshoot", Quantity::number, "%"},
          {"yaw_gain", "Yaw rate over steering wheel angle", Quantity::frequency, "Hz", 3},
          seconds("lateral_time", "Lateral acceleration: time to 90 %"),
          seconds("lateral_peak_time", "Lateral acceleration: time to the peak"),
          {"lateral_overshoot", "Lateral acceleration: overshoot", Quantity::number, "%"},
          {"acceleration", "Steady lateral acceleration", Quantity::acceleration, "m/s²", 2},
          {"steering", "Steering wheel angle", Quantity::angle, "deg"}},
         run_step_steer,
         nullptr,
         {"from"}},
    };
}

} // namespace driveloop
