#include "tools/doctor/host_checks.h"

#include <gmock/gmock.h>
#include <unistd.h>

#include <fstream>
#include <map>

namespace driveloop {
namespace {

using Files = std::map<std::string, std::string>;

/// Examines a host that consists of the given files.
std::map<std::string, Finding> examine(const Files& files) {
    const auto root = std::filesystem::temp_directory_path() / ("driveloop_host_" + std::to_string(getpid()));
    for (const auto& [name, text] : files) {
        std::filesystem::create_directories((root / name).parent_path());
        std::ofstream(root / name) << text << '\n';
    }
    std::map<std::string, Finding> findings;
    for (const Finding& finding : examine_host(root, 80)) {
        findings[finding.name] = finding;
    }
    std::filesystem::remove_all(root);
    EXPECT_EQ(findings.size(), 8U);
    return findings;
}

TEST(HostChecks, ATunedHostNeedsNothing) {
    for (const auto& [name, finding] : examine({
             {"proc/sys/kernel/version", "#1 SMP PREEMPT_RT Debian 6.1.76-1 (2024-02-01)"},
             {"proc/self/limits",
              "Max locked memory  unlimited  unlimited  bytes\nMax realtime priority  95  95"},
             {"sys/devices/system/cpu/cpu0/cpufreq/scaling_governor", "performance"},
             {"sys/devices/system/cpu/isolated", "2-3"},
             {"proc/sys/kernel/sched_rt_runtime_us", "-1"},
             {"proc/sys/vm/compact_unevictable_allowed", "0"},
             {"proc/cpuinfo", "processor\t: 0\nflags\t\t: fpu sse2"},
         })) {
        EXPECT_EQ(finding.verdict, Verdict::good) << name;
        EXPECT_EQ(finding.advice, "") << name;
    }
}

TEST(HostChecks, AnUntunedGuestIsToldHowToImproveEachPoint) {
    const auto findings = examine({
        {"proc/sys/kernel/version", "#1 SMP PREEMPT_DYNAMIC Debian 6.1.76-1 (2024-02-01)"},
        {"proc/self/limits", "Max locked memory  8388608  8388608  bytes\nMax realtime priority  79  99"},
        {"proc/self/status", "CapEff:\t0000000000000000"},
        {"sys/devices/system/cpu/cpu0/cpufreq/scaling_governor", "performance"},
        {"sys/devices/system/cpu/cpu1/cpufreq/scaling_governor", "powersave"},
        {"sys/devices/system/cpu/isolated", ""},
        {"proc/sys/kernel/sched_rt_runtime_us", "950000"},
        {"proc/sys/kernel/sched_rt_period_us", "1000000"},
        {"proc/sys/vm/compact_unevictable_allowed", "1"},
        {"proc/cpuinfo", "flags\t\t: fpu hypervisor sse2"},
    });
    for (const auto& [name, finding] : findings) {
        EXPECT_EQ(finding.verdict, Verdict::improve) << name;
        EXPECT_NE(finding.advice, "") << name;
    }
    EXPECT_THAT(findings.at("rtprio").advice, testing::HasSubstr("rtprio 80"));
}

TEST(HostChecks, ACapabilityLiftsItsLimitAndSilenceIsNotTakenForHealth) {
    const auto findings = examine({{"proc/self/status", "CapEff:\t0000000000800000"}});
    EXPECT_EQ(findings.at("rtprio").verdict, Verdict::good);
    for (const char* name :
         {"memlock", "compaction", "preemption", "governor", "throttling", "virtual_machine"}) {
        EXPECT_EQ(findings.at(name).verdict, Verdict::unknown) << name;
    }
}

} // namespace
} // namespace driveloop
