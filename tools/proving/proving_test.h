#pragma once

#include "io/text/units.h"
#include "tools/plot/chart.h"

#include <cstdint>
#include <limits>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace driveloop {

class ProvingVehicle;

/// What kept a result from being better.
enum class LimitCause : std::uint8_t { none, grip, torque, governor, tipping, geometry, fade };

std::string to_string(LimitCause cause);

/// One number that a test gives.
struct ProvingFigure {
    std::string name; ///< in JSON and in spec sheets
    std::string label;
    Quantity quantity = Quantity::number;
    std::string unit; ///< that people read it in
    int decimals = 1;
    double value = std::numeric_limits<double>::quiet_NaN(); ///< SI; not a number if there is no result

    /// `si` in its unit, such as "81.3 km/h".
    [[nodiscard]] std::string shown(double si) const;
    [[nodiscard]] std::string shown() const { return shown(value); }
};

/// How a test is driven. Each test takes only some of these.
struct ProvingConditions {
    std::optional<double> from; ///< m/s
    std::optional<double> to;   ///< m/s
    std::optional<double> over; ///< m
    std::optional<int> gear;
    std::optional<double> pedal;

    bool operator==(const ProvingConditions&) const = default;
};

struct ProvingResult {
    std::vector<ProvingFigure> figures; ///< the main one first
    LimitCause limit = LimitCause::none;
    std::string reason;         ///< a sentence on what was seen at the limit
    std::optional<bool> passed; ///< where a standard sets a mark
    /// With no result: how far it fell short of giving one, from 0 to 1, so that a fit can find its way.
    double shortfall = 1;
    std::vector<std::string> notes;
    std::vector<Chart> charts;

    /// Throws std::out_of_range for a name that the test does not have.
    [[nodiscard]] const ProvingFigure& figure(std::string_view name) const;
    void set(std::string_view name, double value);
    void limited_by(LimitCause cause, std::string why);
};

/// One run of a test.
struct ProvingJob {
    const ProvingVehicle& vehicle;
    ProvingConditions conditions;
    bool traced = true; ///< whether to keep charts
};

struct ProvingTest {
    std::string name; ///< in JSON, in --only and in spec sheets
    std::string title;
    std::string method;
    std::vector<ProvingFigure> figures;
    void (*run)(const ProvingJob& job, ProvingResult& result) = nullptr;
    /// Why it cannot be run on a vehicle, or nothing if it can. Null if it always can.
    std::string (*obstacle)(const ProvingVehicle& vehicle) = nullptr;
    std::vector<std::string> takes; ///< the conditions that it heeds
};

/// A test with its conditions.
struct ProvingRun {
    const ProvingTest* test = nullptr;
    ProvingConditions conditions;

    /// Such as "coast_80_to_60": the same for the same test and conditions.
    [[nodiscard]] std::string id() const;
    /// Such as "Coasting from 80 to 60 km/h".
    [[nodiscard]] std::string title() const;
    [[nodiscard]] std::string obstacle(const ProvingVehicle& vehicle) const;
    [[nodiscard]] ProvingResult run(const ProvingVehicle& vehicle, bool traced) const;
};

inline constexpr double kilometre_an_hour = 1 / 3.6; ///< m/s

} // namespace driveloop
