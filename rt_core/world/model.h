#pragma once

#include "rt_core/collision/scene_signals.h"
#include "rt_core/control/safety_latch.h"
#include "rt_core/faults/faults.h"
#include "rt_core/motion/platform.h"
#include "rt_core/scenario/animation.h"
#include "rt_core/terrain/soil/soil.h"
#include "rt_core/world/vehicle.h"

#include <memory>

namespace driveloop {

struct OtherVehicleSettings {
    std::string name;
    VehicleSettings vehicle;
    std::vector<BodySettings> bodies; ///< one for each unit, in its vehicle frame
    StartSettings start;
};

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
    ContactSettings contact;
    std::vector<BodySettings> bodies; ///< one for each of the vehicle's units, in its vehicle frame
    std::vector<OtherVehicleSettings> others;
    std::vector<BodySettings> objects; ///< loose and fixed
};

struct Model;

/// Another vehicle is the driven one of a model of its own. Its signals lie together among the world's, in
/// that model's order, so that it and its driver work on a part of the world's arrays.
struct OtherVehicle {
    std::string prefix; ///< of its signals: "other.NAME."
    std::shared_ptr<const Model> model;
    SignalId first_signal = 0;
    std::size_t first_body = 0;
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
    std::size_t vehicle_signals; ///< how many there are so far
    std::optional<Vec3> head;    ///< m, the driver's, in the first unit's body frame
    Platform platform;
    std::vector<PathAnimation> animations;
    OutputGroup<3> soil_outputs;
    SignalTable own_table; ///< as it was before the other vehicles' were added
    std::vector<OtherVehicle> others;
    /// Its bodies are the vehicle's units, the others' units, the animations, then the objects.
    Scene scene;
    std::size_t first_animated_body = 0;
    SceneSignals scene_signals;
};

struct OtherVehicleState {
    SafetyState safety;
    VehicleState vehicle;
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
    std::vector<OtherVehicleState> others;
    SceneState scene;
};

/// Takes settings that the readers have accepted.
std::shared_ptr<const Model> compile(const WorldSettings& settings);

/// The bodies that would start inside each other.
std::vector<BodyOverlap> starting_overlaps(const Model& model);

/// What the driver feels. A frozen world stands still.
Ride ride_of(const Model& model, const State& state) noexcept;

/// Settles the vehicles under `state.inputs`, and publishes the signals of time 0.
void start(const Model& model, State& state);

void step(const Model& model, State& state) noexcept;

} // namespace driveloop
