#include "tools/proving/drivetrain_charts.h"

#include "rt_core/control/shift_controller.h"
#include "rt_core/driveline/driveline.h"
#include "tools/proving/proving_test.h"

#include <fmt/core.h>

#include <functional>

namespace driveloop {
namespace {

std::vector<PlotPoint> sampled(double low, double high, const std::function<PlotPoint(double)>& point) {
    constexpr int steps = 160;
    std::vector<PlotPoint> points;
    for (int i = 0; i <= steps; ++i) {
        points.push_back(point(blend(low, high, static_cast<double>(i) / steps)));
    }
    return points;
}

Chart engine_table(const EngineSettings& engine) {
    Chart chart{"Torque at each throttle", "speed, rpm", "N·m"};
    for (const double throttle : {1.0, 0.75, 0.5, 0.25, 0.1, 0.0}) {
        chart.lines.push_back({fmt::format("{:g} %", 100 * throttle),
                               sampled(0, 1.04 * engine.curves.no_load_speed, [&](double speed) {
                                   return PlotPoint{speed / rpm, engine.table(speed, throttle)};
                               })});
    }
    return chart;
}

Chart engine_power(const EngineSettings& engine) {
    return {"Power at full throttle",
            "speed, rpm",
            "kW",
            {{"", sampled(engine.curves.idle_speed, engine.curves.no_load_speed, [&](double speed) {
                  return PlotPoint{speed / rpm, speed * engine.table(speed, 1) / 1e3};
              })}}};
}

Chart converter_ratios(const ConverterSettings& converter) {
    return {
        "Converter: torque ratio and efficiency",
        "speed ratio",
        "",
        {{"torque ratio",
          sampled(0, 0.99, [&](double ratio) { return PlotPoint{ratio, converter.multiplication(ratio)}; })},
         {"efficiency", sampled(0, 0.99, [&](double ratio) {
              return PlotPoint{ratio, ratio * converter.multiplication(ratio)};
          })}}};
}

Chart converter_capacity(const ConverterSettings& converter) {
    return {"Converter: pump torque at 1000 rpm",
            "speed ratio",
            "N·m",
            {{"", sampled(0, 1.4, [&](double ratio) {
                  return PlotPoint{ratio, converter.capacity(ratio) * square(1000 * rpm)};
              })}}};
}

/// The input speed at which the shift between `gear` and the next is made, up or down, at this throttle.
double shift_speed(const ProvingVehicle& vehicle, int gear, bool up, double throttle) {
    const ShiftSettings& shifts = vehicle.shifting();
    const auto of = [&](const ShiftPoints& points) {
        return (up ? points.up : points.down).at(static_cast<std::size_t>(gear - 1));
    };
    const double torque = throttle * vehicle.driveline().engine.curves.full_load.greatest();
    const double normal =
        shifts.lines ? (up ? shifts.lines->up : shifts.lines->down)(torque) : of(shifts.normal);
    const double urge =
        clamp01((throttle - shifts.normal_throttle) / (shifts.quick_throttle - shifts.normal_throttle));
    return blend(normal, shifts.quick ? of(*shifts.quick) : normal, urge);
}

Chart shift_diagram(const ProvingVehicle& vehicle) {
    Chart chart{"Shift diagram: up, and down dashed", "speed, km/h", "throttle, %"};
    for (int gear = 1; gear < vehicle.gears(); ++gear) {
        for (const bool up : {true, false}) {
            const auto point = [&](double throttle) {
                const double speed =
                    vehicle.speed_in_gear(up ? gear : gear + 1, shift_speed(vehicle, gear, up, throttle));
                return PlotPoint{speed / kilometre_an_hour, 100 * throttle};
            };
            chart.lines.push_back({.label = up ? fmt::format("{} and {}", gear, gear + 1) : "",
                                   .points = sampled(0, 1, point),
                                   .dashed = !up,
                                   .colour = gear - 1});
        }
    }
    return chart;
}

Chart pull_in_each_gear(const ProvingVehicle& vehicle) {
    const EngineSettings& engine = vehicle.driveline().engine;
    Chart chart{"Pull in each gear, before losses and slip", "speed, km/h", "kN"};
    for (int gear = 1; gear <= vehicle.gears(); ++gear) {
        const double arm = vehicle.speed_in_gear(gear, 1);
        chart.lines.push_back(
            {fmt::format("gear {}", gear),
             sampled(engine.curves.idle_speed, engine.curves.governed_speed, [&](double speed) {
                 return PlotPoint{speed * arm / kilometre_an_hour, engine.table(speed, 1) / arm / 1e3};
             })});
    }
    return chart;
}

} // namespace

std::vector<Chart> drivetrain_charts(const ProvingVehicle& vehicle) {
    const DrivelineSettings& driveline = vehicle.driveline();
    std::vector<Chart> charts{engine_table(driveline.engine), engine_power(driveline.engine)};
    if (driveline.converter) {
        charts.push_back(converter_ratios(*driveline.converter));
        charts.push_back(converter_capacity(*driveline.converter));
    }
    if (vehicle.gears() > 1) {
        charts.push_back(shift_diagram(vehicle));
    }
    charts.push_back(pull_in_each_gear(vehicle));
    return charts;
}

} // namespace driveloop
