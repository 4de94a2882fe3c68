#pragma once

#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace driveloop {

/// Where a value came from: a file and line, or a flag such as `--set start.speed` with line 0.
struct Origin {
    std::string file;
    int line = 0;
};

struct Problem {
    Origin origin;
    std::string cause;
    std::string remedy;
};

/// "file:line: cause", then the remedy on an indented line.
std::string to_string(const Problem& problem);

/// The user's input cannot be used. The program prints every problem and exits with status 2.
class BadInput : public std::runtime_error {
public:
    explicit BadInput(std::vector<Problem> problems);
    BadInput(Origin origin, std::string cause, std::string remedy);

    [[nodiscard]] const std::vector<Problem>& problems() const noexcept { return problems_; }

private:
    std::vector<Problem> problems_;
};

/// Gathers problems, so that all of a file's are reported at once.
class Problems {
public:
    void add(Origin origin, std::string cause, std::string remedy);
    /// Takes over an error's problems, with "subject: " before each cause.
    void add(const BadInput& error, std::string_view subject = {});
    [[nodiscard]] const std::vector<Problem>& list() const noexcept { return problems_; }
    [[nodiscard]] std::size_t count() const noexcept { return problems_.size(); }
    void throw_if_any() const;

private:
    std::vector<Problem> problems_;
};

/// The known name that `typed` is most likely a slip for, if any is close.
std::optional<std::string> nearest_name(std::string_view typed, const std::vector<std::string>& known);

} // namespace driveloop
