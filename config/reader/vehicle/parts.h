#pragma once

#include "config/reader/section.h"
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
/// The tables [axle.1], [axle.2], … in order.
std::vector<Section> axle_sections(const Section& vehicle);

UnitSettings read_unit(const Section& vehicle, const std::vector<Section>& axles);
TyreSettings read_tyre(const Section& tyre);
std::vector<TyreSettings> read_axle_tyres(const Section& vehicle, const std::vector<Section>& axles);
SteeringSettings read_steering(const Section& steering);
EngineSettings read_engine(const Section& engine);
DrivelineSettings read_driveline(const Section& vehicle, std::size_t axles);
void read_differentials(const Section& vehicle, std::size_t axles, DrivelineSettings& driveline);
/// `driveline` is null if it was not read well, and the shift rules are then left unchecked.
ShiftSettings read_shifting(const Section& vehicle, std::size_t gears, const DrivelineSettings* driveline);
BrakeSettings read_brakes(const Section& brakes, const std::vector<Section>& axles);
AssistSettings read_assists(const Section& vehicle);

} // namespace driveloop
