#pragma once

#include "rt_core/signals/fault.h"
#include "rt_core/signals/signal_table.h"

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

namespace driveloop {

/// One moment of a run, as the dashboard shows it.
struct PanelValues {
    double time = 0; ///< s
    std::vector<double> signals;
    std::int64_t median_lateness = 0; ///< ns, as are the next two
    std::int64_t p99_lateness = 0;
    std::int64_t greatest_lateness = 0;
    std::uint64_t misses = 0;
};

/// What the dashboard says besides the signals.
struct PanelText {
    std::string title;
    std::string arming;               ///< how the driver arms, as a sentence
    std::vector<std::string> keys;    ///< lines of help
    std::vector<std::string> prompts; ///< a lesson's, by `lesson.prompt`
    /// Gives a motion base's state as a line, on the dashboard's thread; null without a base.
    std::function<std::string()> platform;
};

/// Turns snapshots into text. A signal that the vehicle lacks reads as zero.
class Panel {
public:
    /// The table must outlive the panel.
    Panel(const SignalTable& table, PanelText text, bool colour);

    void show(const PanelValues& snapshot);
    [[nodiscard]] Fault fault() const;

    /// The whole display, for a terminal of 80 columns.
    [[nodiscard]] std::vector<std::string> screen() const;
    /// The main figures, for a log.
    [[nodiscard]] std::string line() const;
    /// Empty without a motion base.
    [[nodiscard]] std::string platform() const { return text_.platform ? text_.platform() : ""; }

private:
    [[nodiscard]] double value(std::string_view name) const;
    [[nodiscard]] std::string paint(std::string_view style, const std::string& text) const;
    [[nodiscard]] std::string gauge(std::string_view name, const std::string& reading, double from, double to,
                                    std::string_view style) const;
    [[nodiscard]] std::string gear() const;
    [[nodiscard]] std::string status() const;
    [[nodiscard]] std::string advice() const;
    [[nodiscard]] std::string lamps() const;
    void add_gauges(std::vector<std::string>& lines) const;
    void add_wheels_and_platform(std::vector<std::string>& lines) const;

    const SignalTable* table_;
    PanelText text_;
    bool colour_;
    PanelValues now_;
    // The ends of the dials, which grow to suit whatever vehicle is driven.
    double full_speed_ = 100; ///< km/h
    double full_rpm_ = 3000;
};

} // namespace driveloop
