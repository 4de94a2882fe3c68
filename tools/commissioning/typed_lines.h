#pragma once

#include <unistd.h>

#include <optional>
#include <string>

namespace driveloop {

/// Lines from standard input, for a command that has other things to do meanwhile.
class TypedLines {
public:
    explicit TypedLines(int descriptor = STDIN_FILENO) : descriptor_(descriptor) {}

    /// The next whole line, if one comes within `wait` ms.
    std::optional<std::string> next(int wait = 0);
    /// Whether there will be no more.
    [[nodiscard]] bool ended() const { return closed_ && pending_.empty(); }

private:
    int descriptor_;
    std::string pending_;
    bool closed_ = false;
};

} // namespace driveloop
