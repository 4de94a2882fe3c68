#include "tools/commissioning/typed_lines.h"

#include <poll.h>
#include <unistd.h>

#include <array>

namespace driveloop {

std::optional<std::string> TypedLines::next(int wait) {
    constexpr std::size_t longest_line = 4096;
    if (pollfd request{.fd = descriptor_, .events = POLLIN};
        !closed_ && pending_.find('\n') == std::string::npos && poll(&request, 1, wait) > 0) {
        // A background job that read its terminal would be stopped.
        const pid_t foreground = tcgetpgrp(descriptor_);
        std::array<char, 256> bytes{};
        const ssize_t count =
            foreground > 0 && foreground != getpgrp() ? 0 : read(descriptor_, bytes.data(), bytes.size());
        closed_ = count <= 0;
        pending_.append(bytes.data(), closed_ ? 0 : static_cast<std::size_t>(count));
    }
    const std::size_t end = pending_.find('\n');
    if (pending_.empty() || (end == std::string::npos && !closed_ && pending_.size() < longest_line)) {
        return std::nullopt;
    }
    std::string line = pending_.substr(0, end);
    pending_.erase(0, line.size() + 1);
    return line;
}

} // namespace driveloop
