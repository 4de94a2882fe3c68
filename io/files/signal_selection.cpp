#include "io/files/signal_selection.h"

#include "io/text/strings.h"

#include <fnmatch.h>

#include <algorithm>

namespace driveloop {
namespace {

constexpr std::string_view usual_signals =
    "driver.*,body.*,engine.speed,engine.torque,gearbox.gear,steering.torque";

bool add_matches(const SignalTable& table, const std::string& pattern, std::vector<SignalId>& chosen) {
    bool matched = false;
    for (SignalId id = 0; id < table.size(); ++id) {
        if (fnmatch(pattern.c_str(), table[id].name.c_str(), FNM_CASEFOLD) == 0) {
            matched = true;
            if (std::ranges::find(chosen, id) == chosen.end()) {
                chosen.push_back(id);
            }
        }
    }
    return matched;
}

} // namespace

std::vector<SignalId> select_signals(const SignalTable& table, std::string_view list, const Origin& origin) {
    const bool usual = trimmed(list).empty();
    std::vector<SignalId> chosen;
    Problems problems;
    for (const std::string& pattern : split(usual ? usual_signals : list, ',')) {
        // Time is no signal, but every output has it.
        if (!add_matches(table, pattern, chosen) && !usual && !pattern.empty() &&
            lower_case(pattern) != "time") {
            const auto guess = nearest_name(pattern, table.names());
            problems.add(origin, "there is no signal " + in_quotes(pattern),
                         (guess ? "Did you mean " + *guess + "? " : "") +
                             "`driveloop signals` lists them all.");
        }
    }
    problems.throw_if_any();
    return chosen;
}

} // namespace driveloop
