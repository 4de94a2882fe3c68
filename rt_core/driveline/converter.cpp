#include "rt_core/driveline/converter.h"

#include "rt_core/math/scalar.h"

namespace driveloop {

ConverterSettings default_converter(double stall_speed, double stall_torque, double stall_ratio) {
    constexpr double coupling_point = 0.85;
    const double stall = stall_torque / square(stall_speed);
    return with_overrun({{{0, 0.4, 0.6, 0.75, coupling_point, 0.93, 1},
                          {stall, 0.97 * stall, 0.88 * stall, 0.74 * stall, 0.58 * stall, 0.33 * stall, 0}},
                         {{0, coupling_point}, {stall_ratio, 1}}});
}

// Past a ratio of 1 the turbine pumps. At ratio s it takes what the pump would at 1/s, from its own speed:
// s² × capacity(1/s), halved because its blades face the wrong way. Nothing is multiplied.
ConverterSettings with_overrun(const ConverterSettings& converter) {
    if (converter.capacity.x().back() > 1) {
        return converter;
    }
    std::vector<double> ratios;
    std::vector<double> capacities;
    std::vector<double> multiplications;
    const auto add = [&](double ratio, double capacity, double multiplication) {
        ratios.push_back(ratio);
        capacities.push_back(capacity);
        multiplications.push_back(multiplication);
    };
    for (const double ratio : converter.capacity.x()) {
        if (ratio < 1) {
            add(ratio, converter.capacity(ratio), converter.multiplication(ratio));
        }
    }
    add(1, 0, 1);
    const Curve driving(ratios, capacities);
    for (const double ratio : {1.05, 1.1, 1.2, 1.4, 1.7, 2.0, 3.0, 5.0}) {
        add(ratio, -0.5 * square(ratio) * driving(1 / ratio), 1);
    }
    return {{ratios, capacities}, {ratios, multiplications}};
}

ConverterTorques converter_torques(const ConverterSettings& converter, double pump_speed,
                                   double turbine_speed) noexcept {
    // Past the table's last ratio the torque follows the turbine's speed², so a stopped pump is no special
    // case.
    const double speed = std::max({pump_speed, turbine_speed / converter.capacity.x().back(), 1e-9});
    const double ratio = turbine_speed / speed;
    const auto place = converter.capacity.locate(ratio);
    const double pump = converter.capacity.at(place) * square(speed);
    return {pump, converter.multiplication(ratio) * pump,
            std::max(-converter.capacity.slope_at(place) * speed, 0.0)};
}

} // namespace driveloop
