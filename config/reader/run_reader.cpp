#include "config/reader/run_reader.h"

namespace driveloop {

const std::vector<std::string>& clock_names() {
    static const std::vector<std::string> names{"realtime", "fast", "lockstep"};
    return names;
}

RunSettings read_run(const Section& run) {
    RunSettings settings{.clock_origin = run.origin("clock")};
    if (run.has("duration")) {
        settings.duration = run.value("duration", Quantity::time, positive);
    }
    if (run.has("clock")) {
        settings.clock = static_cast<Clock>(run.choice("clock", clock_names()));
    }
    settings.inputs = run.has("inputs") ? run.path("inputs") : "";
    settings.cycle = run.has("cycle") ? run.path("cycle") : "";
    return settings;
}

} // namespace driveloop
