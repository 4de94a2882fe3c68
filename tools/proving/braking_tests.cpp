#include "rt_core/driveline/overheating.h"
#include "rt_core/math/scalar.h"
#include "tools/proving/catalogue.h"
#include "tools/proving/measuring.h"

#include <fmt/core.h>

#include <algorithm>

namespace driveloop {
namespace {

constexpr double stopped = 0.02;        // m/s
constexpr double descent = 0.07;        // fall per metre
constexpr double descent_length = 4000; // m

/// What the wheels did during a stop.
struct StopWatcher {
    double looks = 0;
    double at_grip = 0; ///< looks at which an axle was held by ABS or sliding
    double fade = 0;    ///< the greatest share of any brake's torque that was lost
    double dive = 0;    ///< rad
    bool tipped = false;

    void look(const ProvingDrive& drive) {
        if (drive.speed() < 2) {
            return; // slip has little meaning at a crawl
        }
        const std::vector<double> loads = drive.wheels("load");
        ++looks;
        at_grip += as_number(drive["abs.active"] != 0 || std::ranges::min(drive.wheels("slip")) < -0.3);
        fade = std::max(fade, std::ranges::max(drive.wheels("brake_fade")));
        dive = std::max(dive, drive["body.pitch"]);
        tipped = tipped || (drive["body.pitch"] > 0.15 && loads.back() + loads[loads.size() - 2] == 0);
    }

    void explain(const ProvingDrive& drive, ProvingResult& result) const {
        if (tipped) {
            result.limited_by(LimitCause::tipping, "The rear wheels leave the ground.");
        } else if (at_grip > 0.5 * looks) {
            result.limited_by(LimitCause::grip,
                              fmt::format("{} for {:.0f} % of the stop.",
                                          drive.facts().has_abs ? "ABS is at work" : "Wheels are locked",
                                          100 * at_grip / looks));
        } else if (fade > 0.05) {
            result.limited_by(LimitCause::fade,
                              fmt::format("The hottest brake has lost {:.0f} % of its torque.", 100 * fade));
        } else {
            result.limited_by(LimitCause::torque,
                              "The brakes give all that the pedal asks, and the wheels keep turning.");
        }
    }
};

/// Brakes from the present speed down to `to`. The mean fully developed deceleration is taken from 80 to 10 %
/// of the way, as UN Regulation 13 has it.
void measure_stop(ProvingDrive& drive, double pedal, double to, ProvingResult& result) {
    const DriveMark start = mark_of(drive);
    const double level = drive["body.pitch"];
    drive.release_pedals();
    drive.set("driver.brake", pedal);
    StopWatcher watcher;
    const auto slow_to = [&](double share) {
        return drive_to(drive, &DriveMark::speed, std::max(blend(to, start.speed, share), stopped), -1, 300,
                        [&] { watcher.look(drive); });
    };
    const auto developed = slow_to(0.8);
    const auto ending = slow_to(0.1);
    const auto end = slow_to(0);
    if (developed && ending && end) {
        result.set("distance", end->distance - start.distance);
        result.set("time", end->time - start.time);
        result.set("deceleration", (square(developed->speed) - square(ending->speed)) /
                                       (2 * (ending->distance - developed->distance)));
        result.set("dive", watcher.dive - level);
    }
    watcher.explain(drive, result);
}

/// The cold stop of UN Regulation 13-H, which is for cars and light vans.
void judge_cold_stop(const ProvingJob& job, ProvingResult& result) {
    const bool from_100 = std::abs(job.conditions.from.value_or(0) / kilometre_an_hour - 100) < 0.1;
    if (from_100 && !job.conditions.pedal && !job.conditions.to && job.vehicle.facts().mass <= 3500) {
        result.passed = result.figure("distance").value <= 70 && result.figure("deceleration").value >= 6.43;
        result.notes.emplace_back("UN Regulation 13-H asks for at most 70 m and at least 6.43 m/s².");
    }
}

void run_braking(const ProvingJob& job, ProvingResult& result) {
    ProvingDrive drive(job, {.speed = job.conditions.from.value_or(0),
                             .traces = {speed_trace(), {"wheel.*.slip", "Wheel slip", "%", 100}}});
    measure_stop(drive, job.conditions.pedal.value_or(1), job.conditions.to.value_or(0), result);
    judge_cold_stop(job, result);
    result.charts = drive.charts();
}

void run_brake_fade(const ProvingJob& job, ProvingResult& result) {
    const double speed = job.conditions.from.value_or(0);
    ProvingDrive drive(job, {.speed = speed,
                             .inputs = {{"road.grade", -descent}},
                             .traces = {{"wheel.*.brake_temperature", "Brake temperatures", "°C"},
                                        {"wheel.*.brake_fade", "Torque lost to heat", "%", 100}}});
    drive.hold_speed(speed);
    const bool ran_away = drive.run_until(std::min(descent_length / speed, 600.0),
                                          [&] { return drive.speed() > 1.2 * speed + 1; });
    result.set("temperature", std::ranges::max(drive.wheels("brake_temperature")));
    result.set("fade", std::ranges::max(drive.wheels("brake_fade")));
    if (ran_away) {
        result.limited_by(
            result.figure("fade").value > 0.05 ? LimitCause::fade : LimitCause::torque,
            fmt::format("The brakes can no longer hold it after {:.0f} m.", drive["body.distance"]));
    } else {
        drive.set("road.grade", 0);
        drive.release_pedals();
        drive.run(1);
        measure_stop(drive, 1, 0, result);
    }
    result.charts = drive.charts();
    if (job.traced) {
        for (PlotLine& line : result.charts.front().lines) {
            std::ranges::for_each(line.points, [](PlotPoint& point) { point.y -= zero_celsius; });
        }
    }
}

} // namespace

std::vector<ProvingTest> braking_tests() {
    const ProvingFigure distance{"distance", "Stopping distance", Quantity::length, "m"};
    const ProvingFigure time{"time", "Time", Quantity::time, "s", 2};
    const ProvingFigure deceleration{"deceleration", "Mean fully developed deceleration",
                                     Quantity::acceleration, "m/s²", 2};
    const ProvingFigure dive{"dive", "Dive", Quantity::angle, "deg", 2};
    return {
        {"braking",
         "Braking",
         "In neutral with cold brakes, from the moment that the pedal is pressed.",
         {distance, time, deceleration, dive},
         run_braking,
         nullptr,
         {"from", "to", "pedal"}},
        {"brake_fade",
         "Hot stop",
         "A full stop on the level, after 4 km down 7 % in neutral on the brake pedal alone.",
         {distance,
          time,
          deceleration,
          dive,
          {"temperature", "Hottest brake", Quantity::temperature, "°C", 0},
          {"fade", "Torque that it has lost", Quantity::number, "%", 0}},
         run_brake_fade,
         nullptr,
         {"from"}},
    };
}

} // namespace driveloop
