#pragma once

#include "rt_core/world/model.h"
#include "rt_core/world/simulation.h"

#include <span>
#include <vector>

namespace driveloop {

/// What the person in the cab feels and does while the drive is frozen, wound back and handed over.
///
/// The model goes back whole, so that the same inputs give the same bits, but the platform and the rim are
/// where they are. From the first freeze on they follow a state of their own, under the model's own cueing
/// and limits, and the safety latch goes on working while the model stands.
class CabBlend {
public:
    static constexpr double fade_time = 1.5;    ///< s for the cues to fade out, or in
    static constexpr double hand_over_time = 2; ///< s in which the controls become the trainee's

    /// The simulation must outlive it.
    explicit CabBlend(const Simulation& simulation);

    void freeze() noexcept;
    /// For a drive that is frozen at its start, and so has given no cues.
    void start_faded() noexcept { share_ = 0; }
    /// A tick of the frozen drive. `asked` is what the ports ask for, and `shown` the model's signals, in
    /// which it puts the cab's.
    void hold(std::span<const double> asked, std::span<double> shown) noexcept;
    /// Control is handed over only from here, so that no jump of the drive is felt.
    [[nodiscard]] bool has_faded() const noexcept { return share_ == 0; }
    void hand_over() noexcept;

    /// Before a step: changes the ports' `inputs` into those that the model is given.
    void blend_inputs(std::span<double> inputs) noexcept;
    /// After it.
    void blend_outputs(std::span<double> shown) noexcept;

private:
    /// A pedal, lever or rim, and how far the frozen drive has it from where the trainee holds it.
    struct Control {
        SignalId id = 0;
        double gap = 0;
    };

    void give_cues(double engagement, double rim_torque, std::span<double> shown) noexcept;

    const Simulation* simulation_;
    const Model* model_;
    SignalId trip_, arm_, fault_, at_rest_, torque_;
    std::vector<Control> controls_;
    std::vector<double> latch_signals_;
    bool parted_ = false;       ///< from the model's platform and rim
    double share_ = 1;          ///< of the cues
    double handed_over_ = 1;    ///< 0 to 1
    bool brings_latch_ = false; ///< the model's latch is still to be made like the cab's
    SafetyState latch_;
    PlatformState platform_;
    Ride ride_;
    double rim_torque_ = 0;    ///< N·m as sent
    double frozen_torque_ = 0; ///< N·m as the drive froze
};

} // namespace driveloop
