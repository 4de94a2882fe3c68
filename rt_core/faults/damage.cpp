#include "rt_core/faults/damage.h"

#include "rt_core/faults/faults.h"

namespace driveloop {
namespace {

using Kind = PlantFault::Kind;

constexpr double burst_lag = 0.05; // s, of a brake emptying through a burst line

/// `wheel` is counted within the unit.
void stick(const PlantFault& fault, bool broken, std::size_t wheel, double& last_sound,
           BrakeValves& valves) noexcept {
    double pump = as_number(valves.pump);
    CircuitValves& circuit = valves.circuits[circuit_of(wheel)];
    const std::array coils{&valves.wheels[wheel].inlet, &valves.wheels[wheel].outlet, &circuit.isolation,
                           &circuit.suction, &pump};
    double& coil = *coils[static_cast<std::size_t>(fault.valve)];
    if (broken) {
        coil = fault.coil.value_or(last_sound);
    } else {
        last_sound = coil;
    }
    valves.pump = pump != 0;
}

} // namespace

Damage::Damage(std::vector<PlantFault> faults, double step, const SignalTable& table)
    : faults_(std::move(faults)), step_(step), bursting_(burst_lag, step) {
    for (const PlantFault& fault : faults_) {
        active_.push_back(table.id(fault_active_signal(fault.name)));
    }
}

DamageState Damage::initial_state(std::size_t wheels) const {
    return {std::vector<bool>(faults_.size()), std::vector<double>(faults_.size()),
            std::vector<double>(empty() ? 0 : wheels)};
}

void Damage::update(DamageState& state, std::span<const double> signals) const noexcept {
    for (std::size_t f = 0; f < faults_.size(); ++f) {
        const PlantFault& fault = faults_[f];
        const bool broken = signals[active_[f]] != 0;
        if (fault.kind == Kind::blow_out && (broken || state.broken[f])) {
            double& lost = state.deflation[fault.wheel];
            const double step = fault.air_lost * step_ / std::max(fault.time, step_);
            lost = broken ? std::max(lost, std::min(lost + step, fault.air_lost)) : 0;
        }
        state.broken[f] = broken;
    }
}

/// No pressure reaches its brakes, from the driver or from a pump, and what they had is lost.
void Damage::drain_circuit(std::size_t circuit, BrakeValves& valves, BrakeState& brakes) const noexcept {
    for (std::size_t w = 0; w < valves.wheels.size(); ++w) {
        if (circuit_of(w) == circuit) {
            valves.wheels[w].inlet = 1;
            bursting_.follow(brakes.pressures[w], 0);
        }
    }
}

void Damage::harm_brakes(DamageState& state, std::size_t first_wheel, const BrakeSettings& settings,
                         BrakeValves& valves, BrakeState& brakes) const noexcept {
    const auto for_each = [&](Kind kind, auto act) {
        for (std::size_t f = 0; f < faults_.size(); ++f) {
            const PlantFault& fault = faults_[f];
            if (fault.kind == kind && fault.wheel >= first_wheel &&
                fault.wheel - first_wheel < valves.wheels.size()) {
                act(f, fault.wheel - first_wheel);
            }
        }
    };
    for_each(Kind::stuck_valve, [&](std::size_t f, std::size_t wheel) {
        stick(faults_[f], state.broken[f], wheel, state.stuck_at[f], valves);
    });
    // After the valves, since none of them can mend a burst line.
    for_each(Kind::failed_circuit, [&](std::size_t f, std::size_t wheel) {
        if (state.broken[f]) {
            drain_circuit(circuit_of(wheel), valves, brakes);
        }
    });
    // A leak's flow is taken to go with the pressure behind it.
    for_each(Kind::air_leak, [&](std::size_t f, std::size_t wheel) {
        if (state.broken[f] && settings.air) {
            brakes.air.tanks[circuit_of(wheel)] /= 1 + step_ * faults_[f].leak / settings.air->cut_out;
        }
    });
}

int Damage::missing_teeth(const DamageState& state, std::size_t wheel) const noexcept {
    int teeth = 0;
    for (std::size_t f = 0; f < faults_.size(); ++f) {
        if (state.broken[f] && faults_[f].kind == Kind::missing_tooth && faults_[f].wheel == wheel) {
            teeth = std::max(teeth, faults_[f].teeth);
        }
    }
    return teeth;
}

} // namespace driveloop
