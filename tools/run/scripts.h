#pragma once

#include "config/reader/run_reader.h"
#include "io/files/input_trace.h"
#include "rt_core/control/cycle_driver.h"

#include <optional>
#include <string>
#include <vector>

namespace driveloop {

/// The files that drive a run: inputs, a cycle, both or neither. Without a duration, the longer ends it.
class Scripts final : public Port {
public:
    /// Reads the files, or throws BadInput. The simulation must outlive this.
    Scripts(const RunSettings& run, const Simulation& simulation);

    void read(Tick& tick) noexcept override;
    void write(const Tick& tick) noexcept override;
    [[nodiscard]] bool finished() const noexcept override;

    /// The time at which the last file ends, in s.
    [[nodiscard]] double length() const noexcept { return length_; }
    [[nodiscard]] std::optional<CycleScore> cycle_score() const;
    /// What the user should know of how the files are used.
    [[nodiscard]] const std::vector<std::string>& notices() const noexcept { return notices_; }

private:
    std::optional<CycleDriver> cycle_;
    std::optional<InputTrace> inputs_;
    bool ends_run_;
    double length_ = 0;
    std::vector<std::string> notices_;
};

} // namespace driveloop
