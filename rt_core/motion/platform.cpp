#include "rt_core/motion/platform.h"

#include "rt_core/motion/cueing.h"
#include "rt_core/signals/output_group.h"

namespace driveloop {
namespace {

void add_outputs(const GeometrySettings& geometry, SignalTable& table) {
    constexpr std::array senses{"forward", "left", "up", "right side down", "nose down", "left"};
    for (std::size_t i = 0; i < senses.size(); ++i) {
        table.add_output({.name = std::string("motion.") + pose_names[i],
                          .unit = i < 3 ? "m" : "rad",
                          .meaning = std::string("platform pose from neutral, ") + senses[i] + " positive",
                          .max_rate = geometry.axes[i].speed});
    }
    for (std::size_t i = 0; i < geometry.legs.size(); ++i) {
        const PlatformLeg& leg = geometry.legs[i];
        table.add_output({.name = "leg." + std::to_string(i + 1) + ".travel",
                          .unit = leg.crank ? "rad" : "m",
                          .meaning = leg.crank ? "the angle of a platform's crank, from that at neutral"
                                               : "the length of a platform's leg, less that at neutral",
                          .max_rate = leg.limits.speed});
    }
    for (const char* axis : {"x", "y", "z"}) {
        table.add_output({std::string("head.f") + axis, "m/s²",
                          std::string("specific force at the driver's head, along the body's ") + axis});
    }
    table.add_output({"cueing.limited", "1", "1 while a limit holds the platform back", whole_number});
    table.add_output(
        {"cueing.capped", "1", "times that predictive cueing reached its bound on work", whole_number});
}

void add_trims(SignalTable& table) {
    const auto add = [&](const std::string& name, const std::string& meaning) {
        table.add_input({"cueing.trim." + name, "1", meaning, false, -1, 1});
    };
    const std::string range = ": -1 is off, 0 as in the rig, 1 twice that";
    for (const char* axis : pose_names) {
        add(axis, std::string("live change of the gain in ") + axis + range);
    }
    add("gain", "live change of all six gains" + range);
    add("vibration", "live change of the vibration" + range);
    add("washout", "live change of the washout's high-pass frequencies, in octaves");
    add("tilt", "live change of the washout's tilt frequencies, in octaves");
}

Trims read_trims(std::span<const double> signals, SignalId first) noexcept {
    Trims trims{};
    std::copy_n(&signals[first], trims.size(), trims.begin());
    return trims;
}

} // namespace

PlatformState::PlatformState() : motion_(std::make_unique<MotionState>()) {}

PlatformState::PlatformState(const PlatformState& other) : motion_(std::make_unique<MotionState>(*other)) {}

PlatformState& PlatformState::operator=(const PlatformState& other) noexcept {
    if (this != &other) {
        *motion_ = *other;
    }
    return *this;
}

PlatformState::~PlatformState() = default;

Platform::Platform(const PlatformSettings& settings, double step, SignalTable& table)
    : cueing_(
          std::make_shared<const MotionCueing>(settings.motion ? *settings.motion : MotionSettings{}, step)),
      first_output_(table.size()) {
    add_outputs(cueing_->settings().geometry, table);
    first_trim_ = table.size();
    add_trims(table);
}

void Platform::start(PlatformState& state, const Ride& ride, std::span<const double> signals) const noexcept {
    *state = cueing_->initial_state(ride, read_trims(signals, first_trim_));
}

void Platform::update(PlatformState& state, const Ride& ride, std::span<const double> signals,
                      double engagement) const noexcept {
    cueing_->update(*state, ride, read_trims(signals, first_trim_), engagement);
}

bool Platform::at_neutral(const PlatformState& state) noexcept {
    return (*state).limiter.pose == Pose{};
}

void Platform::publish(const PlatformState& state, std::span<double> signals) const noexcept {
    const auto& [cueing, limiter] = *state;
    const Geometry& geometry = cueing_->limiter().geometry();
    double* next = std::ranges::copy(limiter.pose, &signals[first_output_]).out;
    for (std::size_t i = 0; i < geometry.leg_count(); ++i) {
        *next++ = limiter.legs[i] - geometry.neutral_legs()[i];
    }
    for (const double value : {cueing.head_force.x, cueing.head_force.y, cueing.head_force.z,
                               as_number(limiter.limited), static_cast<double>(cueing.predictive.capped)}) {
        *next++ = value;
    }
}

} // namespace driveloop
