#include "rt_core/suspension/load_sharing.h"

#include "rt_core/math/scalar.h"

namespace driveloop {
namespace {

constexpr double lift_time = 3;      // s
constexpr double lift_reserve = 2.5; // the lift bellows' force over the axle's weight

} // namespace

LoadSharing::LoadSharing(const std::vector<AxleSettings>& axles, std::size_t first_axle, SignalTable& table) {
    for (std::size_t a = 0; a < axles.size(); ++a) {
        const auto tandem = std::ranges::find_if(groups_, [&](const std::vector<std::size_t>& group) {
            return axles[a].tandem != 0 && axles[group.front()].tandem == axles[a].tandem;
        });
        if (tandem != groups_.end()) {
            tandem->push_back(a);
        } else if (axles[a].tandem != 0 || axles[a].liftable) {
            groups_.push_back({a});
        }
        if (axles[a].liftable) {
            const std::string prefix = "axle." + std::to_string(first_axle + a + 1) + ".";
            lifts_.push_back({a,
                              add_switch(table, prefix + "lift", "1 raises this axle"),
                              {table, prefix, {{"lifted", "1", "how far its lift has acted, 0 to 1"}}}});
        }
    }
}

void LoadSharing::work_lifts(std::span<double> lifts, std::span<const double> signals,
                             double time) const noexcept {
    for (const Lift& lift : lifts_) {
        lifts[lift.axle] = move_towards(lifts[lift.axle], signals[lift.asked], time / lift_time);
    }
}

// A balance beam, or a pipe between air springs, lengthens one spring by what it shortens the others, until
// their forces are equal: F = Σ (Fᵢ / kᵢ) / Σ (1 / kᵢ). A lifted axle's spring is emptied and takes no part.
void LoadSharing::share(const std::vector<Axle>& axles, std::span<const double> lifts,
                        std::span<AxleState> states) const noexcept {
    for (const std::vector<std::size_t>& group : groups_) {
        for (std::size_t side = 0; side < 2; ++side) {
            double compression = 0;
            double compliance = 1e-30;
            for (const std::size_t a : group) {
                const double part = (1 - lifts[a]) / axles[a].settings().spring_rate;
                compression += part * axles[a].spring_force(states[a], side);
                compliance += part;
            }
            for (const std::size_t a : group) {
                const double raising = -lift_reserve * axles[a].corner_mass() * standard_gravity;
                states[a].added_force[side] = blend(compression / compliance, raising, lifts[a]) -
                                              axles[a].spring_force(states[a], side);
            }
        }
    }
}

void LoadSharing::publish(std::span<const double> lifts, std::span<double> signals) const noexcept {
    for (const Lift& lift : lifts_) {
        lift.outputs.write(signals, lifts[lift.axle]);
    }
}

} // namespace driveloop
