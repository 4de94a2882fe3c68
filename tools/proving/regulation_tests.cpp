#include "config/reader/setup_reader.h"
#include "io/text/strings.h"
#include "rt_core/scenario/scenario.h"
#include "tools/proving/catalogue.h"
#include "tools/proving/measuring.h"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>

namespace driveloop {
namespace {

ProvingFigure figure_of(const ScenarioResult::Value& measured) {
    const MeasureSettings& measure = measured.measure;
    std::string label = replaced(measure.name, "_", " ");
    label.front() = static_cast<char>(std::toupper(label.front()));
    const std::string unit = measure.shown_unit == "1" ? "" : measure.shown_unit;
    const auto quantity = unit.empty() ? Quantity::number : quantity_of(unit);
    return {measure.name,
            label,
            quantity.value_or(Quantity::number),
            quantity ? unit : "",
            std::abs(measured.value * measure.shown_scale) < 10 ? 2 : 1,
            measured.value};
}

void report_series(const DwellResult& series, ProvingResult& result) {
    Chart yaw{"Yaw rate left after the steer, over its peak",
              "steering wheel angle, deg",
              "%",
              {{.label = "at 1 s", .dots = true}, {.label = "at 1.75 s", .dots = true}}};
    Chart moved{"Lateral displacement at 1.07 s", "steering wheel angle, deg", "m", {{.dots = true}}};
    double early = 0;
    double late = 0;
    double displacement = unlimited;
    for (const DwellRun& run : series.runs) {
        yaw.lines[0].points.push_back({run.amplitude / degree, 100 * run.metrics.early_ratio});
        yaw.lines[1].points.push_back({run.amplitude / degree, 100 * run.metrics.late_ratio});
        moved.lines[0].points.push_back({run.amplitude / degree, run.metrics.displacement});
        early = std::max(early, run.metrics.early_ratio);
        late = std::max(late, run.metrics.late_ratio);
        displacement =
            run.displacement_counts ? std::min(displacement, run.metrics.displacement) : displacement;
    }
    result.set("yaw_rate_ratio_1_00", early);
    result.set("yaw_rate_ratio_1_75", late);
    result.set("displacement", displacement);
    result.set("reference_angle", series.reference_angle);
    result.charts = {yaw, moved};
}

/// Runs a shipped scenario. `explain` names the limit if the vehicle kept its wheels on the ground.
void run_scenario(const ProvingJob& job, const std::string& name, const std::vector<TracedSignal>& traces,
                  ProvingResult& result) {
    const SetupSettings setup = read_setup(job.vehicle.in_scenario(name));
    Simulation simulation(compile(setup.world));
    Scenario scenario(simulation, setup.scenario.value_or(ScenarioSettings{}));
    ProvingDrive drive(job, simulation, scenario, traces);
    bool tipped = false;
    bool held_by_abs = false;
    bool slowed_by_assist = false;
    double fastest_yaw = 0;
    drive.run_until(setup.run.duration.value_or(3600), [&] {
        fastest_yaw = std::max(fastest_yaw, std::abs(drive["body.yaw_rate"]));
        tipped = tipped || (fastest_yaw > 0.1 && drive.is_tipping());
        held_by_abs = held_by_abs || drive["abs.active"] != 0;
        slowed_by_assist = slowed_by_assist || drive["roll_stability.active"] != 0;
        return scenario.finished();
    });
    const ScenarioResult outcome = scenario.result();
    result.passed = outcome.passed();
    result.charts = drive.charts();
    for (const ScenarioResult::Value& value : outcome.values) {
        if (std::ranges::count(result.figures, value.measure.name, &ProvingFigure::name) == 0) {
            result.figures.push_back(figure_of(value));
        }
        result.set(value.measure.name, value.value);
    }
    if (outcome.dwell_series) {
        report_series(*outcome.dwell_series, result);
    }
    if (!outcome.unfinished.empty()) {
        result.notes.push_back("It did not finish: " + outcome.unfinished + ".");
    }
    for (const CheckResult& check : outcome.checks) {
        if (!check.passed) {
            result.notes.push_back(fmt::format("The check \"{}\" failed.", replaced(check.name, "_", " ")));
        }
    }
    if (tipped) {
        result.limited_by(LimitCause::tipping, "The inner wheels leave the ground.");
    } else if (name.starts_with("abs_")) {
        result.limited_by(held_by_abs ? LimitCause::grip : LimitCause::torque,
                          held_by_abs ? "ABS holds the wheels at their grip."
                                      : "The brakes are too weak to need ABS.");
    } else if (name == "j_turn" && !outcome.passed()) {
        result.limited_by(
            LimitCause::none,
            "No wheel lifts, but the standard's checks are not all met. It asks that "
            "stability control brakes, which that of a low vehicle does only at a higher speed.");
    } else if (slowed_by_assist) {
        result.limited_by(LimitCause::tipping, "Roll stability control slows it before it would tip.");
    } else if (outcome.dwell_series || !outcome.passed()) {
        result.limited_by(LimitCause::grip, "No wheel lifts, so the tyres' grip sets the response.");
    }
}

void run_abs(const ProvingJob& job, const std::string& name, ProvingResult& result) {
    run_scenario(job, name, {speed_trace(), {"wheel.*.slip", "Wheel slip", "%", 100}}, result);
}

std::string too_slow(const ProvingVehicle& vehicle, double needed) {
    return vehicle.facts().likely_top_speed < needed * kilometre_an_hour
               ? fmt::format("it does not reach {:g} km/h", needed)
               : "";
}

std::string not_for_abs_tests(const ProvingVehicle& vehicle) {
    return vehicle.facts().has_abs ? too_slow(vehicle, 55) : "it has no ABS";
}

std::string not_for_dwell(const ProvingVehicle& vehicle) {
    return vehicle.facts().mass > DwellResult::heaviest ? "FMVSS 126 is for vehicles of up to 4536 kg"
                                                        : too_slow(vehicle, 82);
}

std::string not_for_j_turn(const ProvingVehicle& vehicle) {
    if (vehicle.facts().mass <= 11793 || !vehicle.facts().steers_by_wheels) {
        return "FMVSS 136 is for road vehicles of over 11793 kg";
    }
    return too_slow(vehicle, 55);
}

ProvingTest abs_test(const std::string& name, const std::string& title, std::vector<ProvingFigure> figures,
                     void (*run)(const ProvingJob&, ProvingResult&)) {
    return {name,
            title,
            "The shipped scenario " + name + ", after UN Regulation 13, annex 13.",
            std::move(figures),
            run,
            not_for_abs_tests};
}

} // namespace

std::vector<ProvingTest> regulation_tests() {
    const ProvingFigure adhesion{"adhesion_used", "Adhesion used", Quantity::number, "%"};
    const ProvingFigure deviation{"deviation", "Deviation from the course", Quantity::length, "m", 2};
    const ProvingFigure entry{"speed_at_change", "Speed where the friction changes", Quantity::speed, "km/h"};
    using Job = const ProvingJob&;
    return {
        {"sine_with_dwell",
         "Sine with dwell, FMVSS 126",
         "The shipped scenario sine_with_dwell. Each figure is the worst run's.",
         {{"yaw_rate_ratio_1_00", "Yaw rate after 1 s, of its peak (at most 35 %)", Quantity::number, "%"},
          {"yaw_rate_ratio_1_75", "Yaw rate after 1.75 s (at most 20 %)", Quantity::number, "%"},
          {"displacement", "Lateral displacement", Quantity::length, "m", 2},
          {"reference_angle", "Steering wheel angle for 0.3 g", Quantity::angle, "deg"}},
         [](Job job, ProvingResult& result) { run_scenario(job, "sine_with_dwell", {}, result); },
         not_for_dwell},
        {"j_turn",
         "J-turn, FMVSS 136",
         "The shipped scenario j_turn. The standard binds tractors and large buses, and not rigid trucks.",
         {{"lateral_acceleration", "Greatest lateral acceleration", Quantity::acceleration, "m/s²", 2}},
         [](Job job, ProvingResult& result) {
             run_scenario(job, "j_turn", {speed_trace(), wheel_load_trace()}, result);
         },
         not_for_j_turn},
        abs_test("abs_high_friction", "ABS on friction 0.8", {adhesion},
                 [](Job job, ProvingResult& result) { run_abs(job, "abs_high_friction", result); }),
        abs_test("abs_low_friction", "ABS on friction 0.3", {adhesion},
                 [](Job job, ProvingResult& result) { run_abs(job, "abs_low_friction", result); }),
        abs_test("abs_split", "ABS on split friction",
                 {{"braking_rate", "Braking rate, as a share of g", Quantity::number, "%"}},
                 [](Job job, ProvingResult& result) { run_abs(job, "abs_split", result); }),
        abs_test("abs_high_to_low", "ABS from high to low friction", {entry, deviation},
                 [](Job job, ProvingResult& result) { run_abs(job, "abs_high_to_low", result); }),
        abs_test("abs_low_to_high", "ABS from low to high friction", {entry, deviation},
                 [](Job job, ProvingResult& result) { run_abs(job, "abs_low_to_high", result); }),
    };
}

} // namespace driveloop
