#include "rt_core/loop/ticker.h"

#include "rt_core/loop/stand_in.h"

namespace driveloop {

Ticker::Ticker(Simulation& simulation)
    : simulation_(&simulation), tick_{.inputs = simulation.inputs(), .signals = simulation.signals()},
      step_(simulation.step_length()), trip_(simulation.table().id("safety.trip")),
      fault_(simulation.table().id("safety.fault")), at_rest_(simulation.table().id("safety.at_rest")) {}

void Ticker::step_by(StandIn& stand_in) {
    attach(stand_in);
    stand_in_ = &stand_in;
    tick_.inputs = stand_in.inputs();
    tick_.signals = stand_in.signals();
}

void Ticker::start(std::int64_t wall_ns) {
    read(wall_ns, Fault::none);
    stand_in_ ? stand_in_->start() : simulation_->start();
    write();
}

void Ticker::read(std::int64_t wall_ns, Fault trip) noexcept {
    tick_.wall_ns = wall_ns;
    tick_.trip = trip;
    for (Port* port : ports_) {
        port->read(tick_);
    }
    tick_.inputs[trip_] = static_cast<double>(tick_.trip);
}

void Ticker::step_stand_in() noexcept {
    stand_in_->step();
}

void Ticker::write() noexcept {
    for (Port* port : ports_) {
        port->write(tick_);
    }
}

} // namespace driveloop
