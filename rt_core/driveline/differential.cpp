#include "rt_core/driveline/differential.h"

#include <numeric>

namespace driveloop {

WheelShares wheel_shares(const std::vector<DifferentialSettings>& tree, std::size_t node,
                         std::size_t wheels) {
    struct Branch {
        std::size_t node;
        double weight;
        double efficiency;
    };
    WheelShares shares{std::vector<double>(wheels), std::vector<double>(wheels, 1)};
    std::vector<Branch> pending{{node, 1, 1}};
    while (!pending.empty()) {
        const Branch branch = pending.back();
        pending.pop_back();
        const DifferentialSettings& differential = tree[branch.node];
        const double efficiency = branch.efficiency * differential.efficiency;
        for (std::size_t side = 0; side < 2; ++side) {
            const double weight = branch.weight * differential.ratio *
                                  (side == 0 ? differential.split : 1 - differential.split);
            if (differential.axle) {
                shares.weights[2 * *differential.axle + side] = weight * differential.hub_ratio;
                shares.efficiencies[2 * *differential.axle + side] = efficiency;
            } else {
                pending.push_back({differential.outputs[side], weight, efficiency});
            }
        }
    }
    return shares;
}

std::vector<double> slip_weights(const std::vector<DifferentialSettings>& tree, std::size_t node,
                                 std::size_t wheels) {
    const DifferentialSettings& differential = tree[node];
    std::vector<double> weights(wheels);
    if (differential.axle) {
        weights[2 * *differential.axle] = differential.hub_ratio;
        weights[2 * *differential.axle + 1] = -differential.hub_ratio;
    } else {
        std::ranges::transform(wheel_shares(tree, differential.outputs[0], wheels).weights,
                               wheel_shares(tree, differential.outputs[1], wheels).weights, weights.begin(),
                               std::minus{});
    }
    return weights;
}

double overall_ratio(const WheelShares& shares) {
    return std::accumulate(shares.weights.begin(), shares.weights.end(), 0.0);
}

} // namespace driveloop
