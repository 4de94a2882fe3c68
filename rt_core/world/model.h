#pragma once

#include "rt_core/control/safety_latch.h"
#include "rt_core/faults/faults.h"
#include "rt_core/motion/platform.h"
#include "rt_core/scenario/animation.h"
#include "rt_core/terrain/soil/soil.h"
#include "rt_core/world/vehicle.h"

#include <memory>

namespace driveloop {

struct WorldSettings {
    double step = 0.001; ///< s
    GroundSettings ground;
    VehicleSettings vehicle;
    StartSettings start;
    PlatformSettings platform;
    std::vector<AnimationSettings> animations;
    /// Inputs that the rig's ports write and the vehicle does not read, such as a bus's load.
    std::vector<SignalInfo> port_signals;
    std::vector<FaultSettings> faults;
};

/// All that stays the same through a run. Its state refers to it, so it stays where it was made.
struct Model {
    explicit Model(const WorldSettings& settings);

    double step; ///< s
    StartSettings start;
    Ground ground;
    Soil soil;
    double air_density; ///< kg/m³
    SignalTable table;
    DriverSignals driver;
    SignalId road_grade;
    SafetyLatch safety;
    Faults faults;
    Vehicle vehicle;
    Platform platform;
    std::vector<PathAnimation> animations;
    OutputGroup<3> soil_outputs;
};

/// All that stepping changes. Copying one over another of the same model allocates nothing.
struct State {
    std::vector<double> inputs;  ///< as the ports ask for them, by SignalId
    std::vector<double> signals; ///< by SignalId
    SafetyState safety;
    VehicleState vehicle;
    PlatformState platform;
    std::uint64_t steps = 0; ///< since the start
    SoilState soil;
    FaultState faults;
};

/// Takes settings that the readers have accepted.
std::shared_ptr<const Model> compile(const WorldSettings& settings);

/// Settles the vehicle under `state.inputs`, and publishes the signals of time 0.
void start(const Model& model, State& state);

void step(const Model& model, State& state) noexcept;

} // namespace driveloop
