#pragma once

#include "rt_core/signals/signal_table.h"

#include <memory>
#include <span>

namespace driveloop {

struct Model;
struct State;

/// A model and its state, for code that deals only in signals. A copy is a snapshot that can be run on.
class Simulation {
public:
    explicit Simulation(std::shared_ptr<const Model> model);
    Simulation(const Simulation& other);
    /// Between simulations of one model this allocates nothing.
    Simulation& operator=(const Simulation& other);
    Simulation(Simulation&& other) noexcept;
    Simulation& operator=(Simulation&& other) noexcept;
    ~Simulation();

    /// Settles the vehicle under the inputs as they stand, and publishes the signals of time 0.
    /// Call it once, before the first step and outside the paced loop: it takes milliseconds.
    void start();
    /// Advances by one step. It never allocates, locks, blocks or throws.
    void step() noexcept;

    /// Indexed by SignalId; all zero until written. The arrays stay where they are for the object's life.
    [[nodiscard]] std::span<double> inputs() noexcept;
    [[nodiscard]] std::span<const double> signals() const noexcept;

    [[nodiscard]] const SignalTable& table() const noexcept;
    [[nodiscard]] double step_length() const noexcept; ///< s
    [[nodiscard]] const Model& model() const noexcept { return *model_; }
    [[nodiscard]] const State& state() const noexcept { return *state_; }

private:
    friend class SavedState;

    std::shared_ptr<const Model> model_;
    std::unique_ptr<State> state_;
};

} // namespace driveloop
