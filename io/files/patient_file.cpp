#include "io/files/patient_file.h"

#include "rt_core/loop/stop_signals.h"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cerrno>
#include <chrono>
#include <future>
#include <memory>
#include <thread>
#include <utility>
#include <vector>

namespace driveloop {
namespace {

using namespace std::chrono_literals;

// Patience is counted in looks and not on the clock, so that a suspended program does not blame the disk.
constexpr std::chrono::milliseconds look_period{50};
constexpr std::size_t piece = 1U << 16U; // bytes that count as progress
constexpr std::size_t buffer_bytes = 1U << 18U;

class FileErrors final : public std::error_category {
public:
    [[nodiscard]] const char* name() const noexcept override { return "file"; }
    [[nodiscard]] std::string message(int code) const override {
        return code == ETIMEDOUT ? "the disk stalled, and took nothing more"
                                 : std::generic_category().message(code);
    }
};

/// Shared with each call to the system, since one that has been given up may still return.
struct OpenFile {
    OpenFile() = default;
    OpenFile(const OpenFile&) = delete;
    OpenFile& operator=(const OpenFile&) = delete;
    OpenFile(OpenFile&&) = delete;
    OpenFile& operator=(OpenFile&&) = delete;
    ~OpenFile() { close(); }

    bool close() noexcept { return descriptor < 0 || ::close(std::exchange(descriptor, -1)) == 0; }

    bool write(const std::string& bytes) noexcept {
        for (std::size_t done = 0; done < bytes.size(); ++progress) {
            const ssize_t count = ::write(descriptor, &bytes[done], std::min(piece, bytes.size() - done));
            if (count < 0 && errno != EINTR) {
                return false;
            }
            done += static_cast<std::size_t>(std::max<ssize_t>(count, 0));
        }
        return true;
    }

    int descriptor = -1;
    std::atomic<std::uint64_t> progress{0};
};

struct Stream {
    /// Nothing interrupts a call to a stalled disk, so each is made on a thread that can be left behind.
    /// Gives false, and sets errno, if it failed or was given up.
    template <typename Call>
    bool attempt(Call call) noexcept {
        try {
            if (error == 0) {
                std::packaged_task<int()> task(
                    [held = file, call = std::move(call)] { return call(*held) ? 0 : errno; });
                std::future<int> result = task.get_future();
                std::thread caller(std::move(task));
                const bool returned = await(result);
                returned ? caller.join() : caller.detach();
                error = returned ? result.get() : ETIMEDOUT;
            }
        } catch (const std::exception&) {
            error = ENOMEM;
        }
        errno = error;
        return error == 0;
    }

    [[nodiscard]] bool await(const std::future<int>& result) const {
        std::uint64_t seen = file->progress;
        std::chrono::milliseconds waited{0};
        while (result.wait_for(look_period) != std::future_status::ready) {
            const std::uint64_t now = file->progress;
            waited = std::exchange(seen, now) == now ? waited + look_period : 0ms;
            if (StopSignals::requested() ? waited >= patience.once_stopped
                                         : waited >= patience.usual && !is_standard_output) {
                return false;
            }
        }
        return true;
    }

    FilePatience patience;
    bool is_standard_output = false;
    int error = 0;
    std::shared_ptr<OpenFile> file = std::make_shared<OpenFile>();
    std::vector<char> buffer = std::vector<char>(buffer_bytes);
};

ssize_t write_stream(void* cookie, const char* bytes, std::size_t size) {
    const bool written = static_cast<Stream*>(cookie)->attempt(
        [copy = std::string(bytes, size)](OpenFile& file) { return file.write(copy); });
    return written ? static_cast<ssize_t>(size) : 0;
}

int close_stream(void* cookie) {
    const std::unique_ptr<Stream> stream(static_cast<Stream*>(cookie));
    return stream->attempt([](OpenFile& file) { return file.close(); }) ? 0 : EOF;
}

} // namespace

std::FILE* open_patient_file(const std::string& path, FilePatience patience) {
    auto stream = std::make_unique<Stream>();
    stream->patience = patience;
    stream->is_standard_output = path == "-" || path == "/dev/stdout";
    if (stream->is_standard_output) {
        std::fflush(stdout);
    }
    const auto open_file = [path](OpenFile& file) {
        file.descriptor = path == "-" ? fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0)
                                      : open(path.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
        return file.descriptor >= 0;
    };
    std::FILE* opened = stream->attempt(open_file)
                            ? fopencookie(stream.get(), "w", {.write = write_stream, .close = close_stream})
                            : nullptr;
    if (opened != nullptr) {
        std::setvbuf(opened, stream.release()->buffer.data(), _IOFBF, buffer_bytes);
    }
    return opened;
}

std::error_code last_file_error() noexcept {
    static const FileErrors errors;
    return {errno, errors};
}

} // namespace driveloop
