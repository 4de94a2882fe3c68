#pragma once

#include "io/text/csv_table.h"
#include "rt_core/signals/script_port.h"
#include "rt_core/signals/signal_table.h"

#include <memory>
#include <string>
#include <vector>

namespace driveloop {

/// Plays a CSV file of time and input signals: linear between rows, or held for whole-number signals.
///
/// Two rows with one time make a step. The first row holds before its time, and the last row after.
class InputTrace final : public ScriptPort {
public:
    struct Track {
        SignalId id = 0;
        bool held = false;
        std::vector<double> values; ///< SI, one for each row
    };

    /// Both throw BadInput with every problem of the file.
    InputTrace(const std::string& path, const SignalTable& table);
    InputTrace(const CsvTable& file, const SignalTable& table);

    void read(Tick& tick) noexcept override;
    [[nodiscard]] bool finished() const noexcept override { return finished_; }

    /// The time of the last row, in s.
    [[nodiscard]] double duration() const noexcept { return rows_->times.back(); }
    /// The inputs that it sets.
    [[nodiscard]] std::vector<SignalId> signals() const;
    [[nodiscard]] const std::vector<Track>& tracks() const noexcept { return rows_->tracks; }

private:
    struct Rows {
        std::vector<double> times;
        std::vector<Track> tracks;
    };

    std::shared_ptr<const Rows> rows_; ///< a snapshot shares them
    std::size_t row_ = 0;              ///< the last row at or before the latest tick
    bool finished_ = false;
};

} // namespace driveloop
