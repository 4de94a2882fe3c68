#include "tools/station/plot_trace.h"

#include "tools/rewind/drive_history.h"

#include <nlohmann/json.hpp>

#include <algorithm>
#include <cmath>

namespace driveloop {
namespace {

constexpr std::size_t most_rows_at_once = 2000;

} // namespace

PlotTrace::PlotTrace(const SignalTable& table) : x_(table.id("body.x")), y_(table.id("body.y")) {}

void PlotTrace::add(const Tick& tick) {
    const bool went_back = tick.time <= last_time_;
    last_time_ = tick.time;
    constexpr double rounding = 1e-9; // s
    if (!went_back && tick.time + rounding < next_time_) {
        return;
    }
    next_time_ = (std::floor((tick.time + rounding) * rate) + 1) / rate;
    const std::scoped_lock lock(mutex_);
    while (!rows_.empty() && rows_.back().time >= tick.time) {
        rows_.pop_back();
    }
    std::vector<float> values; // the oldest row's, once there is one to forget
    while (!rows_.empty() && rows_.front().time < tick.time - DriveHistory::reach) {
        values = std::move(rows_.front().values);
        rows_.pop_front();
    }
    values.assign(tick.signals.begin(), tick.signals.end());
    rows_.push_back({++serial_, tick.time, tick.signals[x_], tick.signals[y_], std::move(values)});
}

nlohmann::ordered_json PlotTrace::rows_after(std::uint64_t after,
                                             const std::vector<SignalId>& signals) const {
    nlohmann::ordered_json rows = nlohmann::ordered_json::array();
    const std::scoped_lock lock(mutex_);
    for (auto row = std::ranges::upper_bound(rows_, after, {}, &Row::serial);
         row != rows_.end() && rows.size() < most_rows_at_once; ++row) {
        nlohmann::ordered_json cells{row->serial, row->time, row->x, row->y};
        for (const SignalId id : signals) {
            cells.push_back(row->values[id]);
        }
        rows.push_back(std::move(cells));
    }
    return rows;
}

} // namespace driveloop
