#pragma once

namespace driveloop {

class Loop;
class RunPorts;
class Simulation;
struct RunPlan;

/// Takes charge of a run: it attaches the ports to the loop itself, and says when the run ends. Its
/// owner holds the StopSignals.
class RunSupervisor {
public:
    RunSupervisor() = default;
    RunSupervisor(const RunSupervisor&) = delete;
    RunSupervisor& operator=(const RunSupervisor&) = delete;
    RunSupervisor(RunSupervisor&&) = delete;
    RunSupervisor& operator=(RunSupervisor&&) = delete;
    virtual ~RunSupervisor() = default;

    /// When the ports are open and nothing has moved yet.
    virtual void take_charge(const RunPlan& plan, Simulation& simulation, RunPorts& ports, Loop& loop) = 0;
    /// After the last tick, before the ports are closed.
    virtual void let_go() = 0;
};

} // namespace driveloop
