#include "tools/library/hosted_world.h"

#include "config/reader/world_reader.h"
#include "rt_core/signals/fault.h"

#include <algorithm>
#include <cmath>

namespace driveloop {
namespace {

std::shared_ptr<const Model> model_of(const Document& document) {
    const WorldSettings settings = read_world(document.root());
    document.finish();
    return compile(settings);
}

} // namespace

HostedWorld::HostedWorld(const Document& document)
    : model_(model_of(document)), simulation_(model_), fault_(table().id("safety.fault")) {
    simulation_.start();
}

void HostedWorld::start() {
    Simulation fresh(model_);
    std::ranges::copy(simulation_.inputs(), fresh.inputs().begin());
    fresh.start();
    simulation_ = std::move(fresh);
    steps_ = 0;
}

bool HostedWorld::is_finite() const noexcept {
    return static_cast<Fault>(simulation_.signals()[fault_]) != Fault::non_finite_state;
}

bool HostedWorld::advance(std::uint64_t steps) noexcept {
    for (; steps > 0 && is_finite(); --steps) {
        simulation_.step();
        ++steps_;
    }
    return is_finite();
}

const char* HostedWorld::objection(SignalId id, double value) const noexcept {
    if (!table()[id].input) {
        return "is an output, and cannot be written";
    }
    return std::isfinite(value) ? nullptr : "cannot take a value that is not finite";
}

} // namespace driveloop
