#pragma once

#include "config/reader/document.h"
#include "io/files/logged_drive.h"
#include "rt_core/world/model.h"

#include <optional>
#include <string>
#include <vector>

namespace driveloop {

/// How one column of a trace becomes a quantity.
struct ColumnMap {
    std::string key; ///< the setup's table, such as "input.throttle"
    ColumnRequest request;
    bool required = true;
    bool whole = false;         ///< held between rows
    std::optional<Curve> table; ///< from the numbers as they are written
    double scale = 1;
    double offset = 0; ///< SI, added last
    double delay = 0;  ///< s by which the quantity follows the column

    [[nodiscard]] double convert(double logged) const noexcept {
        return scale * (table ? (*table)(logged) : logged) + offset;
    }
};

/// A place in ComparisonSettings::columns.
using ColumnId = std::size_t;

struct ReplayedInput {
    SignalId signal = 0;
    std::optional<ColumnId> column;
    double value = 0; ///< without a column
};

/// One road wheel whose angle to the body is imposed.
struct ReplayedWheel {
    ColumnId column = 0;
    SignalId offset = 0; ///< wheel.NN.steer_offset
    SignalId angle = 0;  ///< wheel.NN.angle
};

struct FirstRow {
    std::optional<ColumnId> speed;
    std::optional<ColumnId> lateral_speed;
    std::optional<ColumnId> yaw_rate;
    std::optional<ColumnId> gear;
    std::optional<ColumnId> x;
    std::optional<ColumnId> y;
    std::optional<ColumnId> heading;
    double lead_in = 0; ///< s for which the first row is held before the replay
};

/// Rows count only while a column is within these bounds.
struct RowFilter {
    ColumnId column = 0;
    double least = -unlimited;
    double most = unlimited;
};

/// Tolerances are in the signal's SI unit, and 0 where none is given.
struct ComparedSignal {
    SignalId signal = 0;
    ColumnId column = 0;
    double tolerance = 0;          ///< of the RMS error
    double relative_tolerance = 0; ///< of the RMS error over the trace's peak; the wider of the two counts
    double peak_tolerance = 0;
    double fit_scale = 0; ///< the error that a fit counts as one tolerance
    double smoothing = 0; ///< s
    std::optional<RowFilter> only_while;
};

/// On the trace's clock, in s.
struct Stretch {
    double from = 0;
    double to = 0;
};

/// Keys of the setup that a fit moves together, as they were asked for.
struct FitRequest {
    std::string name;
    std::vector<std::string> keys;
    std::string lowest; ///< of the first key's first value; empty for half of it
    std::string highest;
    Origin origin;
};

struct FitSettings {
    std::optional<Stretch> fitted_on;
    std::optional<Stretch> judged_on;
    std::vector<FitRequest> parameters;
};

struct ComparisonSettings {
    WorldSettings world;
    SignalTable table;
    ColumnRequest time;
    std::vector<ColumnMap> columns;
    FirstRow first_row;
    std::vector<ReplayedInput> inputs;
    std::optional<ColumnId> mean_wheel_angle;
    std::vector<ReplayedWheel> wheels;
    std::optional<ColumnId> held_speed;
    std::vector<ComparedSignal> compared;
    FitSettings fit;

    [[nodiscard]] bool sets(std::string_view input) const;
};

/// Reads the whole of a document that load_setup() gave for a comparison, and finishes it. Throws BadInput.
ComparisonSettings read_comparison(const Document& document);

/// A few lines on a comparison file, which is checked with all that it names. Throws BadInput.
std::string summarise_comparison(const std::string& name);

} // namespace driveloop
