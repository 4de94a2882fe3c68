#pragma once

#include "config/reader/rig_reader.h"
#include "config/reader/run_reader.h"
#include "config/reader/setup.h"
#include "rt_core/scenario/scenario_settings.h"

#include <memory>
#include <string>

namespace driveloop {

class RunSupervisor;
class ViewHost;

/// The words of `driveloop run` as they were typed. Whatever is empty was not given.
struct RunRequest {
    SetupRequest setup;
    std::string inputs, cycle;
    std::string duration, step, clock;
    std::string record, record_rate, csv, signals, csv_rate;
    RunSupervisor* supervisor = nullptr; ///< an instructor's station, which starts and ends the drive
    bool strict = false;
    bool view = false;
    std::shared_ptr<ViewHost> views; ///< those of an earlier run, which are to follow this one
    bool in_batch = false; ///< one of many: the caller holds the StopSignals, and shows the progress
};

/// A request with its settings read and every choice made. No file has been opened for output.
struct RunPlan {
    RunRequest request;
    std::string title;    ///< such as "truck on flat"
    std::string settings; ///< resolved TOML, for a recording
    std::shared_ptr<const Model> model;
    RigSettings rig;
    std::shared_ptr<ViewHost> views; ///< null if there are none
    RunSettings run;
    std::optional<ScenarioSettings> scenario;
    Clock clock = Clock::fast;
    std::vector<std::string> notices; ///< what the files left open
    double csv_rate = 0;              ///< Hz
    double record_rate = 0;           ///< Hz
};

/// Throws BadInput.
RunPlan plan_run(const RunRequest& request);

} // namespace driveloop
