#include "tools/demo/second_process.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <csignal>
#include <filesystem>
#include <system_error>

namespace driveloop {
namespace {

/// Gives an errno value. The child gets a process group of its own, so that Ctrl-C reaches us alone and we
/// can end the two in good order.
int spawn(pid_t& id, std::vector<std::string>& words, int output) {
    std::vector<char*> argv(words.size() + 1);
    std::ranges::transform(words, argv.begin(), [](std::string& word) { return word.data(); });

    posix_spawn_file_actions_t files{};
    posix_spawn_file_actions_init(&files);
    posix_spawn_file_actions_addopen(&files, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    posix_spawn_file_actions_adddup2(&files, output, STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&files, output, STDERR_FILENO);
    posix_spawnattr_t attributes{};
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);

    const int error = posix_spawn(&id, argv.front(), &files, &attributes, argv.data(), environ);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&files);
    return error;
}

} // namespace

SecondProcess::SecondProcess(std::vector<std::string> arguments) {
    arguments.insert(arguments.begin(), std::filesystem::read_symlink("/proc/self/exe"));
    std::array<int, 2> pipe{-1, -1};
    const int error = pipe2(pipe.data(), O_CLOEXEC) == 0 ? spawn(id_, arguments, pipe[1]) : errno;
    ::close(pipe[1]);
    if (error != 0) {
        ::close(pipe[0]);
        throw std::system_error(error, std::generic_category(), "cannot start " + arguments.front());
    }
    reader_ = std::thread(&SecondProcess::collect_output, this, pipe[0]);
}

SecondProcess::~SecondProcess() {
    close();
}

void SecondProcess::collect_output(int pipe) {
    std::array<char, 1024> buffer{};
    for (ssize_t count = 0; (count = ::read(pipe, buffer.data(), buffer.size())) > 0;) {
        output_.append(buffer.data(), static_cast<std::size_t>(count));
    }
    ::close(pipe);
    ended_ = true;
}

std::string SecondProcess::close() {
    if (!reader_.joinable()) {
        return "";
    }
    const bool ended_by_itself = ended_;
    if (!ended_by_itself) {
        kill(id_, SIGTERM);
    }
    reader_.join();
    int status = 0;
    waitpid(id_, &status, 0);
    if (!ended_by_itself || status == 0) {
        return "";
    }
    return WIFSIGNALED(status)
               ? "it was ended by signal " + std::to_string(WTERMSIG(status))
               : "it exited with status " + std::to_string(WEXITSTATUS(status)) + "\n" + output_;
}

} // namespace driveloop
