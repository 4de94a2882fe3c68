#include "io/files/csv_log.h"

#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <cmath>

namespace driveloop {
namespace {

constexpr std::chrono::milliseconds patience{50};

std::vector<std::string> column_names(const SignalTable& table, const std::vector<SignalId>& signals) {
    std::vector<std::string> names{"time"};
    for (const SignalId id : signals) {
        names.push_back(table[id].name);
    }
    return names;
}

/// Enough to ride out a disk that stalls for four seconds.
std::size_t ring_rows(double rate) {
    return static_cast<std::size_t>(std::clamp(4 * rate, 2048.0, 40000.0));
}

} // namespace

std::string CsvLogReport::trouble() const {
    if (!error.empty()) {
        return "the CSV file is incomplete: " + error;
    }
    return lost == 0 ? "" : fmt::format("the CSV file lacks {} rows, because the disk fell behind", lost);
}

CsvLog::CsvLog(const std::string& path, const SignalTable& table, std::vector<SignalId> signals, double rate)
    : signals_(std::move(signals)), rate_(rate), writer_(path, column_names(table, signals_)),
      ring_(ring_rows(rate), std::vector<double>(signals_.size() + 1)),
      thread_([this] { write_until_closed(); }) {}

CsvLog::~CsvLog() {
    stop();
}

void CsvLog::write(const Tick& tick) noexcept {
    constexpr double rounding = 1e-9; // s
    const double periods = (tick.time + rounding) * rate_;
    if (periods < next_row_) {
        return;
    }
    next_row_ = std::floor(periods) + 1;
    if (std::vector<double>* row = ring_.claim()) {
        row->front() = tidy_time(tick.time);
        std::ranges::transform(signals_, row->begin() + 1, [&](SignalId id) { return tick.signals[id]; });
        ring_.push();
    }
}

bool CsvLog::await_ready() {
    if (!ring_.full()) {
        return true;
    }
    std::unique_lock lock(mutex_);
    changed_.notify_all();
    return changed_.wait_for(lock, patience, [this] { return !ring_.full(); });
}

void CsvLog::write_until_closed() {
    for (bool last = false; !last;) {
        {
            std::unique_lock lock(mutex_);
            changed_.notify_all();
            changed_.wait_for(lock, patience, [this] { return closing_ || ring_.full(); });
            last = closing_;
        }
        while (const std::vector<double>* row = ring_.front()) {
            writer_.write_row(*row);
            ring_.pop();
            ++rows_;
        }
        writer_.flush();
    }
}

void CsvLog::stop() {
    if (thread_.joinable()) {
        {
            const std::scoped_lock lock(mutex_);
            closing_ = true;
        }
        changed_.notify_all();
        thread_.join();
    }
}

CsvLogReport CsvLog::close() {
    stop();
    return {rows_, ring_.lost(), writer_.error()};
}

} // namespace driveloop
