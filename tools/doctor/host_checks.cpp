#include "tools/doctor/host_checks.h"

#include <fmt/format.h>

#include <cstdlib>
#include <fstream>
#include <set>
#include <sstream>
#include <string_view>
#include <utility>

namespace driveloop {
namespace {

using Path = std::filesystem::path;

/// What follows `prefix` on the first line that starts with it; empty if there is no such line or file.
std::string line_of(const Path& file, std::string_view prefix = "") {
    std::ifstream stream(file);
    for (std::string line; std::getline(stream, line);) {
        if (line.starts_with(prefix)) {
            return line.substr(prefix.size());
        }
    }
    return "";
}

std::string first_word(const std::string& text) {
    std::string word;
    std::istringstream(text) >> word;
    return word;
}

bool has_word(const std::string& text, const std::string& word) {
    return (' ' + text + ' ').find(' ' + word + ' ') != std::string::npos;
}

Finding judge(std::string name, bool good, std::string found, std::string advice) {
    if (found.empty()) {
        return {std::move(name), Verdict::unknown, "the system does not say", std::move(advice)};
    }
    return {std::move(name), good ? Verdict::good : Verdict::improve, std::move(found),
            good ? "" : std::move(advice)};
}

Finding preemption(const Path& root) {
    const std::string version = line_of(root / "proc/sys/kernel/version");
    std::string found = version.empty() ? "" : "the kernel is not preemptible";
    for (const char* model : {"PREEMPT", "PREEMPT_DYNAMIC", "PREEMPT_RT"}) {
        if (has_word(version, model)) {
            found = model;
        }
    }
    return judge("preemption", found == "PREEMPT_RT", found,
                 std::string("Boot a PREEMPT_RT kernel; Debian's is linux-image-rt-amd64.") +
                     (found == "PREEMPT_DYNAMIC" ? " Failing that, boot with preempt=full." : ""));
}

/// A soft limit of this process, which the capability with the number `capability` lifts.
Finding limit(const Path& root, const std::string& name, std::string_view row, unsigned capability,
              const std::string& wanted) {
    const std::string capabilities = line_of(root / "proc/self/status", "CapEff:");
    if (((std::strtoull(capabilities.c_str(), nullptr, 16) >> capability) & 1U) != 0) {
        return judge(name, true, "this process is privileged, so no limit applies", "");
    }
    const std::string soft = first_word(line_of(root / "proc/self/limits", row));
    const bool enough = soft == "unlimited" || (wanted != "unlimited" &&
                                                std::strtol(soft.c_str(), nullptr, 10) >= std::stol(wanted));
    return judge(
        name, enough, soft.empty() ? "" : "the limit is " + soft,
        fmt::format("Add \"YOUR_USER - {} {}\" to /etc/security/limits.d/driveloop.conf and log in again.",
                    name, wanted));
}

Finding compaction(const Path& root) {
    const std::string allowed = line_of(root / "proc/sys/vm/compact_unevictable_allowed");
    const bool stays = allowed == "0";
    const std::string found = stays ? "locked pages stay in place" : "the kernel may move locked pages";
    return judge("compaction", stays, allowed.empty() ? "" : found,
                 "A tick waits for a page that is being moved. \"sysctl vm.compact_unevictable_allowed=0\" "
                 "ends that.");
}

Finding governor(const Path& root) {
    std::set<std::string> governors;
    std::error_code absent;
    for (const auto& cpu : std::filesystem::directory_iterator(root / "sys/devices/system/cpu", absent)) {
        governors.insert(line_of(cpu.path() / "cpufreq/scaling_governor"));
    }
    governors.erase("");
    return judge(
        "governor", governors == std::set<std::string>{"performance"},
        fmt::to_string(fmt::join(governors, ", ")),
        "Hold the clock speed up with \"cpupower frequency-set -g performance\", or in the firmware.");
}

Finding isolation(const Path& root) {
    const std::string cpus = line_of(root / "sys/devices/system/cpu/isolated");
    return judge(
        "isolation", !cpus.empty(), cpus.empty() ? "no processor is isolated" : "processors " + cpus,
        "Boot with isolcpus=N nohz_full=N rcu_nocbs=N for the last processor N; the loop then takes it.");
}

Finding throttling(const Path& root) {
    const std::string runtime = line_of(root / "proc/sys/kernel/sched_rt_runtime_us");
    const std::string period = line_of(root / "proc/sys/kernel/sched_rt_period_us");
    const bool off = runtime == "-1" || runtime == period;
    const std::string found =
        off ? "off" : fmt::format("real-time threads get {} of every {} µs", runtime, period);
    return judge("throttling", off, runtime.empty() ? "" : found,
                 "It pauses only a loop that is nearly always busy. \"sysctl kernel.sched_rt_runtime_us=-1\" "
                 "ends it.");
}

Finding virtual_machine(const Path& root) {
    const std::string flags = line_of(root / "proc/cpuinfo", "flags");
    const bool guest = has_word(flags, "hypervisor");
    return judge("virtual_machine", !guest,
                 flags.empty() ? ""
                 : guest       ? "yes"
                               : "no",
                 "A hypervisor can pause the whole system, unseen from inside. Run a rig on bare metal.");
}

} // namespace

std::vector<Finding> examine_host(const Path& root, int priority) {
    constexpr unsigned cap_ipc_lock = 14;
    constexpr unsigned cap_sys_nice = 23;
    return {preemption(root),
            limit(root, "rtprio", "Max realtime priority", cap_sys_nice, std::to_string(priority)),
            limit(root, "memlock", "Max locked memory", cap_ipc_lock, "unlimited"),
            compaction(root),
            governor(root),
            isolation(root),
            throttling(root),
            virtual_machine(root)};
}

} // namespace driveloop
