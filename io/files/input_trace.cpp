#include "io/files/input_trace.h"

#include "io/files/time_column.h"
#include "io/text/strings.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <set>

namespace driveloop {
namespace {

constexpr double latest_start = 86400; // s; anything later is a time stamp of some other clock

/// The loop itself writes `safety.trip`, over anything that a port sets.
bool playable(const SignalInfo& signal) {
    return signal.input && signal.name != "safety.trip";
}

/// The row index that pandas and R write, or notes in words: neither can be a misnamed signal.
bool is_aside(const CsvTable& file, const CsvColumn& column) {
    if (column.index == 0 && column.heading.empty()) {
        return true;
    }
    for (std::size_t row = 0; row < file.rows(); ++row) {
        // One letter may be a selector position.
        if (split_number(file.cell(row, column)) || file.cell(row, column).size() == 1) {
            return false;
        }
    }
    return column.name.find('.') == std::string::npos && file.columns().size() > 2;
}

void refuse_columns(const CsvTable& file, const std::vector<CsvColumn>& columns, const SignalTable& table,
                    Problems& problems) {
    std::vector<std::string> inputs;
    std::set<std::string> output_keys;
    for (SignalId id = 0; id < table.size(); ++id) {
        if (playable(table[id])) {
            inputs.push_back(table[id].name);
        } else {
            output_keys.insert(name_key(table[id].name));
        }
    }
    std::vector<std::string> outputs;
    for (const CsvColumn& column : columns) {
        if (output_keys.contains(name_key(column.name))) {
            outputs.push_back(column.name);
            continue;
        }
        const auto guess = nearest_name(column.name, inputs);
        problems.add(
            file.header_origin(), "the column " + in_quotes(column.heading) + " names no input signal",
            guess ? "Did you mean " + *guess + "?" : "Remove it, or use one of: " + joined(inputs) + ".");
    }
    if (!outputs.empty()) {
        problems.add(
            file.header_origin(), "what the simulation sets is no input: " + joined(outputs),
            R"(Remove those columns. A log written with --signals "driver.*" can be played as it is.)");
    }
}

std::vector<double> read_signal(const CsvTable& file, CsvColumn column, const SignalInfo& signal,
                                Problems& problems) {
    for (std::size_t row = 0; signal.whole && row < file.rows(); ++row) {
        if (!split_number(file.cell(row, column))) {
            problems.add(
                file.origin(row),
                fmt::format("{}: {} is not a number", signal.name, in_quotes(file.cell(row, column))),
                fmt::format("Give a whole number: {}.", signal.meaning));
            return {};
        }
    }
    // Signals are in SI unless the file says otherwise, angles too, because that is how logs are written.
    const Quantity quantity = quantity_of(signal.unit).value_or(Quantity::number);
    if (column.unit.empty() || column.unit == signal.unit) {
        column.unit = si_unit(quantity);
    }
    std::vector<double> values = file.values(column, quantity, problems);
    const auto wrong = std::ranges::find_if(values, [&](double value) {
        return value < signal.low || value > signal.high || (signal.whole && value != std::floor(value));
    });
    if (wrong != values.end()) {
        const auto row = static_cast<std::size_t>(wrong - values.begin());
        const std::string other_unit = quantity == Quantity::angle ? "deg" : "%";
        const bool hint = !signal.whole && (quantity == Quantity::angle || quantity == Quantity::number);
        problems.add(file.origin(row),
                     fmt::format("{}: {} is out of range", signal.name, file.cell(row, column)),
                     fmt::format("Give {} from {} to {}.", signal.whole ? "a whole number" : "a value",
                                 show_quantity(signal.low, quantity), show_quantity(signal.high, quantity)) +
                         (hint ? fmt::format(" If it is in {1}, head the column \"{0} [{1}]\".", signal.name,
                                             other_unit)
                               : ""));
    }
    return values;
}

} // namespace

InputTrace::InputTrace(const std::string& path, const SignalTable& table)
    : InputTrace(CsvTable(read_text_file(path, csv_size_limit)), table) {}

InputTrace::InputTrace(const CsvTable& file, const SignalTable& table) {
    Problems problems;
    const CsvColumn time = find_time_column(file);
    std::set<std::size_t> used{time.index};
    std::vector<Track> tracks;
    std::vector<double> times = read_times(file, time, true, problems);
    if (!times.empty() && times.front() > latest_start) {
        problems.add(file.origin(0), fmt::format("the first row is at {} s", times.front()),
                     "Count time from the start of the run.");
    }
    for (const SignalId id : table.inputs()) {
        if (const auto column = playable(table[id]) ? file.find({table[id].name}) : std::nullopt) {
            used.insert(column->index);
            tracks.push_back({id, table[id].whole, read_signal(file, *column, table[id], problems)});
        }
    }
    std::vector<CsvColumn> strays = file.columns();
    std::erase_if(strays, [&](const CsvColumn& column) {
        return used.contains(column.index) || is_aside(file, column);
    });
    refuse_columns(file, strays, table, problems);
    problems.throw_if_any();
    rows_ = std::make_shared<const Rows>(std::move(times), std::move(tracks));
}

void InputTrace::read(Tick& tick) noexcept {
    constexpr double rounding = 1e-9; // s; a tick's time may fall just short of the row that it stands for
    const auto& [times, tracks] = *rows_;
    const double reached = tick.time + rounding;
    row_ = times[row_] > reached ? 0 : row_;
    while (row_ + 1 < times.size() && times[row_ + 1] <= reached) {
        ++row_;
    }
    const bool between = row_ + 1 < times.size() && tick.time - rounding > times[row_];
    const double share = between ? (tick.time - times[row_]) / (times[row_ + 1] - times[row_]) : 0;
    for (const Track& track : tracks) {
        const double from = track.values[row_];
        tick.inputs[track.id] =
            between && !track.held ? from + share * (track.values[row_ + 1] - from) : from;
    }
    finished_ = reached >= times.back();
}

std::vector<SignalId> InputTrace::signals() const {
    std::vector<SignalId> ids(tracks().size());
    std::ranges::transform(tracks(), ids.begin(), &Track::id);
    return ids;
}

} // namespace driveloop
