#pragma once

#include "tools/compare/drive_replay.h"

#include <string>
#include <vector>

namespace driveloop {

/// One signal against its column, over the rows that count. Values are in the signal's SI unit.
struct SignalError {
    SignalInfo signal;
    std::string column;
    std::vector<double> times;
    std::vector<double> logged;
    std::vector<double> simulated;

    double rms = 0;
    double peak = 0; ///< the greatest magnitude of the error
    double peak_time = 0;
    double logged_peak = 0; ///< the greatest magnitude in the trace
    double rms_limit = 0;   ///< 0 for none
    double peak_limit = 0;
    double fit_scale = 0; ///< 0 if a fit leaves it out

    [[nodiscard]] bool judged() const noexcept { return rms_limit > 0 || peak_limit > 0; }
    [[nodiscard]] bool passed() const noexcept {
        return (rms_limit == 0 || rms <= rms_limit) && (peak_limit == 0 || peak <= peak_limit);
    }
};

/// For each compared signal that has two rows or more within the stretch.
std::vector<SignalError> measure_errors(const ComparisonSettings& setup, const Trace& trace,
                                        const ReplayedDrive& drive, Stretch stretch);

} // namespace driveloop
