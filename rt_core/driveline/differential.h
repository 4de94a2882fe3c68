#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

namespace driveloop {

/// One node of the tree from the gearbox to the wheels. It drives an axle's two wheels, or other nodes.
struct DifferentialSettings {
    std::string name;
    std::optional<std::size_t> axle;  ///< counted from 0
    std::vector<std::size_t> outputs; ///< with no axle: the two differentials that it drives
    double ratio = 1;                 ///< input speed over the outputs' weighted mean
    double split = 0.5;               ///< the first output's share of the torque
    double efficiency = 1;
};

/// How one shaft's speed and torque relate to the wheels'.
struct WheelShares {
    /// The shaft turns at Σ weight × spin, and each wheel gets weight × its torque, before losses.
    std::vector<double> weights;
    std::vector<double> efficiencies;
};

/// Of the shaft into differential `node`, in a tree without loops.
WheelShares wheel_shares(const std::vector<DifferentialSettings>& tree, std::size_t node, std::size_t wheels);

/// Input speed over wheel speed, when all wheels turn alike.
double overall_ratio(const WheelShares& shares);

} // namespace driveloop
