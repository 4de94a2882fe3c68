#pragma once

#include "tools/cli/command.h"
#include "tools/run/contact_report.h"
#include "tools/run/run_ports.h"
#include "tools/run/timing_report.h"

#include <optional>
#include <string>
#include <vector>

namespace driveloop {

struct RunReport {
    std::string title;
    Clock clock = Clock::fast;
    double step = 0; ///< s
    LoopResult result;
    DriveSummary drive;
    std::optional<CycleScore> cycle;
    std::string cycle_trouble; ///< why the cycle was given up, if it was
    std::optional<ScenarioResult> scenario;
    ContactReport contact;
    std::vector<PortReport> ports;
    std::optional<TimingReport> timing; ///< of any run but a fast one
    bool output_taken = false;          ///< the CSV went to standard output
    std::vector<std::string> faults_not_begun;
    std::vector<std::string> notices;
    std::vector<std::string> invalid; ///< each reason why the run cannot be relied on
};

/// Prints the report on standard output, or on standard error if that is taken, and gives the exit status
/// that goes with it.
ExitStatus publish(const RunReport& report, bool json);

} // namespace driveloop
