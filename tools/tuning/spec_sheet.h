#pragma once

#include "config/reader/section.h"
#include "config/reader/toml/node.h"
#include "tools/proving/proving_test.h"

#include <map>

namespace driveloop {

/// A brochure's "climbs 60 %" is a rating that the vehicle may beat.
enum class TargetBound : std::uint8_t { exactly, at_least, at_most };

/// A measured result that the tuned vehicle is to give.
struct SpecTarget {
    std::string name;
    Origin origin;
    ProvingRun run;
    ProvingFigure figure; ///< with the value wanted
    double tolerance = 0; ///< SI, each way
    TargetBound bound = TargetBound::exactly;
    std::optional<double> payload;  ///< kg, if it differs from the sheet's
    std::optional<double> friction; ///< likewise

    /// The run's title, with any load and friction of its own.
    [[nodiscard]] std::string title() const;
    /// Such as "at least 60.0 %".
    [[nodiscard]] std::string wanted() const;
};

/// One key of the table [known], in SI.
struct KnownValue {
    std::vector<double> values;
    Origin origin;
};

/// What a brochure and a stopwatch say of a vehicle.
struct SpecSheet {
    std::string path;
    std::string description;
    std::string class_name;
    Node class_vehicle;
    Node given; ///< keys of a vehicle file
    std::map<std::string, KnownValue, std::less<>> known;
    Columns torque_curve;            ///< rad/s and N·m; empty if it is not known
    std::vector<std::string> ground; ///< as for --set
    std::vector<SpecTarget> targets;
    std::vector<std::string> files; ///< all that were read

    [[nodiscard]] bool knows(std::string_view key) const { return known.contains(key); }
    /// The first value of a known key.
    [[nodiscard]] std::optional<double> find(std::string_view key) const;
};

/// Reads a shipped sheet or a file. Throws BadInput.
SpecSheet read_spec_sheet(const std::string& name);

} // namespace driveloop
