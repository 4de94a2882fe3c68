#include "rt_core/world/simulation.h"

#include "rt_core/world/model.h"

namespace driveloop {

Simulation::Simulation(std::shared_ptr<const Model> model)
    : model_(std::move(model)), state_(std::make_unique<State>()) {
    state_->inputs.resize(table().size());
    state_->signals.resize(table().size());
}

Simulation::Simulation(const Simulation& other)
    : model_(other.model_), state_(std::make_unique<State>(*other.state_)) {}

Simulation& Simulation::operator=(const Simulation& other) {
    if (this != &other) {
        model_ = other.model_;
        *state_ = *other.state_;
    }
    return *this;
}

Simulation::Simulation(Simulation&&) noexcept = default;
Simulation& Simulation::operator=(Simulation&&) noexcept = default;
Simulation::~Simulation() = default;

void Simulation::start() {
    driveloop::start(*model_, *state_);
}

void Simulation::step() noexcept {
    driveloop::step(*model_, *state_);
}

std::span<double> Simulation::inputs() noexcept {
    return state_->inputs;
}

std::span<const double> Simulation::signals() const noexcept {
    return state_->signals;
}

const SignalTable& Simulation::table() const noexcept {
    return model_->table;
}

double Simulation::step_length() const noexcept {
    return model_->step;
}

} // namespace driveloop
