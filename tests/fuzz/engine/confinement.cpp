#include "tests/fuzz/engine/confinement.h"

#include <fcntl.h>
#include <linux/filter.h>
#include <linux/landlock.h>
#include <linux/seccomp.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <array>
#include <cstddef>
#include <cstdint>
#include <system_error>

namespace driveloop::fuzz {
namespace {

int checked(long result) {
    if (result < 0) {
        throw std::system_error(errno, std::generic_category(), "the fuzzer cannot be confined");
    }
    return static_cast<int>(result);
}

void allow(int rules, const std::vector<std::string>& folders, std::uint64_t access) {
    for (const std::string& folder : folders) {
        const landlock_path_beneath_attr rule{access, checked(::open(folder.c_str(), O_PATH | O_CLOEXEC))};
        checked(::syscall(SYS_landlock_add_rule, rules, LANDLOCK_RULE_PATH_BENEATH, &rule, 0));
        ::close(rule.parent_fd);
    }
}

void forbid_sockets() {
    auto steps = std::to_array<sock_filter>({{BPF_LD | BPF_W | BPF_ABS, 0, 0, offsetof(seccomp_data, nr)},
                                             {BPF_JMP | BPF_JEQ | BPF_K, 0, 1, SYS_socket},
                                             {BPF_RET | BPF_K, 0, 0, SECCOMP_RET_ERRNO | EACCES},
                                             {BPF_RET | BPF_K, 0, 0, SECCOMP_RET_ALLOW}});
    const sock_fprog filter{steps.size(), steps.data()};
    checked(::prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &filter));
}

} // namespace

void confine(const std::vector<std::string>& readable, const std::vector<std::string>& writable) {
    constexpr std::uint64_t reading = LANDLOCK_ACCESS_FS_READ_FILE | LANDLOCK_ACCESS_FS_READ_DIR;
    constexpr std::uint64_t all = reading | LANDLOCK_ACCESS_FS_WRITE_FILE | LANDLOCK_ACCESS_FS_MAKE_REG |
                                  LANDLOCK_ACCESS_FS_MAKE_DIR | LANDLOCK_ACCESS_FS_REMOVE_FILE |
                                  LANDLOCK_ACCESS_FS_REMOVE_DIR;
    const landlock_ruleset_attr handled{.handled_access_fs = all};
    const int rules = checked(::syscall(SYS_landlock_create_ruleset, &handled, sizeof(handled), 0));
    allow(rules, readable, reading);
    allow(rules, writable, all);
    checked(::prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0));
    checked(::syscall(SYS_landlock_restrict_self, rules, 0));
    ::close(rules);
    forbid_sockets();
}

} // namespace driveloop::fuzz
