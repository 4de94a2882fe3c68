#pragma once

#include "rt_core/signals/port.h"
#include "rt_core/signals/signal_table.h"

#include <nlohmann/json_fwd.hpp>

#include <deque>
#include <mutex>
#include <vector>

namespace driveloop {

/// Every signal over the time that a drive can be rewound, for the plots and the map. One thread adds to it,
/// and any may read.
class PlotTrace {
public:
    static constexpr double rate = 20; ///< Hz

    explicit PlotTrace(const SignalTable& table);

    /// A tick that is not later than the last takes the place of all from its time on.
    void add(const Tick& tick);

    /// Rows of a serial number, the time, x, y and the signals asked for: those with a number above `after`.
    /// Numbers only rise, so a reader that is given a time that it has already knows that the drive went
    /// back.
    [[nodiscard]] nlohmann::ordered_json rows_after(std::uint64_t after,
                                                    const std::vector<SignalId>& signals) const;

private:
    struct Row {
        std::uint64_t serial = 0;
        double time = 0; ///< s
        double x = 0;    ///< m, world frame
        double y = 0;
        std::vector<float> values;
    };

    SignalId x_, y_;
    double last_time_ = -1;
    double next_time_ = 0;
    std::uint64_t serial_ = 0;
    mutable std::mutex mutex_;
    std::deque<Row> rows_;
};

} // namespace driveloop
