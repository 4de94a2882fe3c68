#pragma once

#include "rt_core/driveline/converter.h"
#include "rt_core/driveline/differential.h"
#include "rt_core/driveline/engine.h"
#include "rt_core/driveline/gearbox.h"
#include "rt_core/driveline/retarder.h"

namespace driveloop {

struct DrivelineSettings {
    EngineSettings engine;
    ConverterSettings converter;
    GearboxSettings gearbox;
    RetarderSettings retarder;
    std::vector<DifferentialSettings> differentials;
    std::size_t first_differential = 0; ///< the one that the gearbox drives
};

/// What the driver and the controllers ask of the driveline.
struct DrivelineCommands {
    double throttle = 0;
    double torque_limit = unlimited; ///< N·m
    double retarder = 0;
    bool retarder_cut = false;
    int gear = 0;
    bool lock_up = false;
    bool park = false;
};

struct DrivelineState {
    ShaftValues speeds{}; ///< rad/s
    EngineState engine;
    ConverterTorques converter;
    double lock_up = 0; ///< 0 to 1 of the clutch's capacity
    GearboxState gearbox;
    RetarderState retarder;
};

/// Everything from the engine to the wheels' hubs.
class Driveline {
public:
    Driveline(const DrivelineSettings& settings, std::size_t wheels, double step, SignalTable& table);

    /// The rows that add_forces() will fill. They refer to this object.
    [[nodiscard]] std::vector<DriveRow> rows() const;
    /// Puts the commanded gear in, and every shaft at a steady speed for these wheel spins.
    void start(DrivelineState& state, const DrivelineCommands& commands,
               StepEquations& equations) const noexcept;
    /// Sets the shafts' equations and the rows, and adds gear losses to the wheels' friction.
    void add_forces(DrivelineState& state, const DrivelineCommands& commands,
                    StepEquations& equations) const noexcept;
    void publish(const DrivelineState& state, const StepEquations& equations,
                 std::span<double> signals) const noexcept;

    [[nodiscard]] const Engine& engine() const noexcept { return engine_; }
    [[nodiscard]] const GearboxSettings& gearbox() const noexcept { return gearbox_.settings(); }
    [[nodiscard]] const WheelShares& final_drive() const noexcept { return final_drive_; }

private:
    enum RowName : std::uint8_t { lock_up_row, gear_row, final_drive_row, park_row, row_count };

    void add_shafts(const DrivelineState& state, StepEquations& equations) const noexcept;
    void add_gear_losses(const DrivelineState& state, StepEquations& equations) const noexcept;

    double step_;
    Engine engine_;
    ConverterSettings converter_;
    double lock_up_capacity_; ///< N·m
    PowershiftGearbox gearbox_;
    Retarder retarder_;
    WheelShares final_drive_;
    double pawl_speed_; ///< rad/s of the output shaft above which the park pawl ratchets
    OutputGroup<7> outputs_;
};

} // namespace driveloop
