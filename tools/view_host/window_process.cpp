#include "tools/view_host/window_process.h"

#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <csignal>
#include <cstdlib>
#include <filesystem>
#include <thread>

namespace driveloop {

WindowProcess::WindowProcess(Descriptor& connection) {
    std::array<int, 2> ends{-1, -1};
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) {
        throw std::system_error(errno, std::generic_category(), "cannot connect to the view");
    }
    connection = Descriptor(ends[0]);
    const Descriptor theirs(ends[1]);
    std::array<std::string, 3> words{std::filesystem::read_symlink("/proc/self/exe"), "view", "-"};
    const std::array<char*, 4> argv{words[0].data(), words[1].data(), words[2].data(), nullptr};

    posix_spawn_file_actions_t files{};
    posix_spawn_file_actions_init(&files);
    posix_spawn_file_actions_adddup2(&files, theirs.get(), STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&files, STDERR_FILENO,
                                     STDOUT_FILENO); // the run's report owns the output
    posix_spawn_file_actions_addclosefrom_np(&files, STDERR_FILENO + 1);
    // In a group of its own, Ctrl-C does not reach it, and it shows the hardware being brought to rest.
    posix_spawnattr_t attributes{};
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);
    const int error = posix_spawn(&id_, argv[0], &files, &attributes, argv.data(), environ);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&files);
    if (error != 0) {
        throw std::system_error(error, std::generic_category(), "cannot start " + words[0]);
    }
}

WindowProcess::~WindowProcess() {
    for (int tries = 0; tries < 100; ++tries) {
        if (waitpid(id_, nullptr, WNOHANG) != 0) {
            return;
        }
        std::this_thread::sleep_for(std::chrono::milliseconds(10));
    }
    kill(id_, SIGKILL);
    waitpid(id_, nullptr, 0);
}

bool has_display() {
    return std::ranges::any_of(std::array{"DISPLAY", "WAYLAND_DISPLAY"}, [](const char* name) {
        const char* value = std::getenv(name);
        return value != nullptr && *value != '\0';
    });
}

} // namespace driveloop
