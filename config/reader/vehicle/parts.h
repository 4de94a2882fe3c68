#pragma once

#include "config/reader/section.h"
#include "io/vecto/vecto_file.h"
#include "rt_core/world/vehicle.h"

// The readers of a vehicle file's parts. Each takes the file's top table unless its parameter says otherwise.
namespace driveloop {

inline constexpr Range efficiency_range{.low = 0.1, .high = 1};

/// Notes the problems so far, so that a rule over several values is checked only if each was read well.
class Checkpoint {
public:
    explicit Checkpoint(const Section& section) : section_(section), problems_(section.problem_count()) {}
    [[nodiscard]] bool clean() const { return section_.problem_count() == problems_; }

private:
    Section section_;
    std::size_t problems_;
};

Vec3 read_vector(const Section& section, std::string_view key, Quantity quantity, Range range = any_value);
Curve read_curve(const Section& section, std::string_view key, const Column& x, const Column& y);
/// `count` values, or one that stands for them all.
std::vector<double> read_each(const Section& section, std::string_view key, Quantity quantity, Range range,
                              std::size_t count);
/// A torque lost whatever the load: a table against the shaft's speed, or none if the key is absent.
Curve read_drag(const Section& section, std::string_view key);
/// The keys heat_capacity, cooling and fade, each after `prefix`.
HeatSettings read_heat(const Section& section, const std::string& prefix, HeatSettings usual);
/// The columns of the VECTO file that the key names, if it is there and can be read.
std::optional<Columns> read_vecto_key(const Section& section, std::string_view key, VectoKind kind);
/// The tables [axle.1], [axle.2], … in order.
std::vector<Section> axle_sections(const Section& vehicle);
/// The vehicle's top table, then each [unit.NAME].
std::vector<Section> unit_sections(const Section& vehicle);
/// The keys of a table whose names become part of signals' names. `what` is what each one is.
std::vector<std::string> signal_names(const Section& all, const std::string& what);

AxleSettings read_axle(const Section& section);
/// `first_axle` is the number in the chain of the first of its `axles`, from 0.
UnitSettings read_unit(const Section& section, const std::vector<Section>& axles, std::size_t first_axle,
                       std::span<const TyreSettings> tyres);
ChainSettings read_chain(const Section& vehicle, const std::vector<Section>& axles);
TyreSettings read_tyre(const Section& tyre);
std::vector<TyreSettings> read_axle_tyres(const Section& vehicle, const std::vector<Section>& axles);
SteeringSettings read_steering(const Section& steering);
EngineSettings read_engine(const Section& vehicle);
/// The middle of the plateau of peak torque.
double peak_torque_speed(const Curve& full_load);
ConverterSettings read_converter(const Section& converter, const EngineCurves& engine);
ClutchSettings read_clutch(const Section& clutch, const EngineCurves& engine);
FinalDriveSettings read_final_drive(const Section& vehicle, std::size_t axles);
DrivelineSettings read_driveline(const Section& vehicle, std::size_t axles);
/// `driveline` is null if it was not read well, and the shift rules are then left unchecked.
ShiftSettings read_shifting(const Section& vehicle, std::size_t gears, const DrivelineSettings* driveline);
BrakeSettings read_brakes(const Section& vehicle, const std::vector<Section>& axles);
/// `mass` is the kg that its axles carry.
TrailerBrakeSettings read_trailer_brakes(const Section& unit, const std::vector<Section>& axles, double mass);
AbsSettings read_abs(const Section& abs);
RollStabilitySettings read_roll_stability(const Section& roll);
ControllerSettings read_control(const Section& vehicle, const DrivelineSettings& driveline,
                                bool driveline_is_sound);

} // namespace driveloop
