#pragma once

#include "rt_core/driveline/converter.h"
#include "rt_core/driveline/dry_clutch.h"
#include "rt_core/driveline/engine.h"
#include "rt_core/driveline/final_drive.h"
#include "rt_core/driveline/gearbox.h"
#include "rt_core/driveline/retarder.h"
#include "rt_core/multibody/energy_flows.h"

namespace driveloop {

/// What the drive does to one axle, besides turning its wheels.
struct AxleDrive {
    std::size_t axle = 0;
    double inertia = 0; ///< kg·m² of its own shaft and gears, referred to its wheels' mean spin
    Vec2 reaction{};    ///< on its two suspension coordinates, for each N·m at the gearbox's output
};

/// With neither a converter nor a clutch, the engine is fixed to the gearbox, as a motor is.
struct DrivelineSettings {
    EngineSettings engine;
    std::optional<ConverterSettings> converter;
    std::optional<ClutchSettings> clutch;
    GearboxSettings gearbox;
    RetarderSettings retarder;
    FinalDriveSettings final_drive;
    std::vector<AxleDrive> axle_drives; ///< only those that do anything
};

/// What the driver and the controllers ask of the driveline.
struct DrivelineCommands {
    EngineCommands engine;
    double retarder = 0;
    int gear = 0;
    bool lock_up = false;
    double clutch = 0; ///< 0 to 1 engaged
    bool park = false;
    /// 0 to 1. If given, it takes the place of the retarder's lever, with its notches, and of the cut-out.
    std::optional<double> retarder_fill;
};

struct DrivelineState {
    ShaftValues speeds{}; ///< rad/s
    EngineState engine;
    ConverterTorques converter;
    double lock_up = 0; ///< 0 to 1 of the clutch's capacity
    ClutchState clutch;
    GearboxState gearbox;
    RetarderState retarder;
    double retarder_damping = 0; ///< N·m·s/rad over this step
    FinalDriveState final_drive;
    double axle_drive_energy = 0; ///< J, kinetic
};

/// Everything from the engine to the wheels' hubs.
class Driveline {
public:
    Driveline(const DrivelineSettings& settings, std::size_t wheels, double step, SignalTable& table);

    /// Adds its rows to the equations, which then refer to this object, and turns the output shaft with the
    /// wheels.
    [[nodiscard]] DrivelineState connect(std::span<const double> signals, StepEquations& equations) const;
    /// Puts the commanded gear in, and the other shafts at steady speeds.
    void start(DrivelineState& state, const DrivelineCommands& commands, std::span<const double> signals,
               StepEquations& equations) const noexcept;
    /// Sets the shafts' equations and the rows. The gear losses are left in the state, for the wheels'
    /// friction.
    void add_forces(DrivelineState& state, const DrivelineCommands& commands, std::span<const double> signals,
                    StepEquations& equations) const noexcept;
    void advance(DrivelineState& state, const StepEquations& equations, const SpeedChanges& changes,
                 EnergyFlows& energy) const noexcept;
    void publish(const DrivelineState& state, const StepEquations& equations,
                 std::span<double> signals) const noexcept;

    /// J in the turning shafts.
    [[nodiscard]] double kinetic_energy(const DrivelineState& state) const noexcept;
    /// N·m at the gearbox's output in the last step.
    [[nodiscard]] static double output_torque(const StepEquations& equations) noexcept {
        return FinalDrive::torque(std::span(equations.rows).subspan(final_drive_rows));
    }
    /// 0 to 1 engaged at this pedal travel.
    [[nodiscard]] double clutch_at(double pedal) const noexcept {
        return clutch_ ? clutch_engagement(clutch_->settings(), pedal) : 1;
    }
    [[nodiscard]] const Engine& engine() const noexcept { return engine_; }
    [[nodiscard]] const GearboxSettings& gearbox() const noexcept { return gearbox_.settings(); }
    [[nodiscard]] const WheelShares& final_drive() const noexcept { return final_drive_.shares(); }

private:
    enum RowName : std::uint8_t { dead_engine_row, coupling_row, gear_row, park_row, final_drive_rows };

    [[nodiscard]] double steady_engine_speed(DrivelineState& state, bool in_gear) const noexcept;
    [[nodiscard]] double coupling_capacity(DrivelineState& state,
                                           const DrivelineCommands& commands) const noexcept;
    void add_axle_drives(DrivelineState& state, StepEquations& equations) const noexcept;
    void add_shafts(DrivelineState& state, StepEquations& equations) const noexcept;

    double step_;
    Engine engine_;
    std::optional<ConverterSettings> converter_;
    std::optional<DryClutch> clutch_;
    double lock_up_capacity_; ///< N·m
    Gearbox gearbox_;
    Retarder retarder_;
    FinalDrive final_drive_;
    ShaftValues inertia_;
    double pawl_speed_; ///< rad/s of the output shaft above which the park pawl ratchets
    OutputGroup<7> outputs_;
    std::vector<AxleDrive> axle_drives_;
};

} // namespace driveloop
