#pragma once

#include "rt_core/math/curve.h"

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace driveloop {

enum class DifferentialType : std::uint8_t { open, limited_slip, lockable };

/// One node of the tree from the gearbox to the wheels. It drives an axle's two wheels, or other nodes.
struct DifferentialSettings {
    std::string name;
    std::optional<std::size_t> axle;  ///< counted from 0
    std::vector<std::size_t> outputs; ///< with no axle: the two differentials that it drives
    double ratio = 1;                 ///< input speed over the outputs' weighted mean
    double split = 0.5;               ///< the first output's share of the torque
    double efficiency = 1;
    Curve drag;           ///< N·m lost at its input whatever the load, against that shaft's speed
    double hub_ratio = 1; ///< of a further reduction in each hub of its axle
    DifferentialType type = DifferentialType::open;
    /// The most N·m that can pass from the faster output to the slower: a limited-slip's preload, or a lock's
    /// capacity.
    double locking_torque = 0;
    /// A limited-slip adds this share of half its outputs' torque. Its bias ratio is (1 + it) / (1 − it).
    double locking_share = 0;
};

/// How one shaft's speed and torque relate to the wheels'.
struct WheelShares {
    /// The shaft turns at Σ weight × spin, and each wheel gets weight × its torque, before losses.
    std::vector<double> weights;
    std::vector<double> efficiencies;
};

/// Of the shaft into differential `node`, in a tree without loops.
WheelShares wheel_shares(const std::vector<DifferentialSettings>& tree, std::size_t node, std::size_t wheels);

/// The weights of the speed difference between the two outputs of differential `node`.
std::vector<double> slip_weights(const std::vector<DifferentialSettings>& tree, std::size_t node,
                                 std::size_t wheels);

/// Input speed over wheel speed, when all wheels turn alike.
double overall_ratio(const WheelShares& shares);

} // namespace driveloop
