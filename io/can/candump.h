#pragma once

#include "io/can/frame.h"
#include "io/text/file_bytes.h"

#include <optional>
#include <string>
#include <string_view>
#include <vector>

// The log that `candump -l` writes: "(1.500000) can0 123#1122".

namespace driveloop {

inline constexpr std::size_t candump_size_limit = largest_file;

/// "123#1122", "123#R" or "123##1112233".
std::string candump_text(const CanFrame& frame);
/// A whole line, without its end. `time` is in s.
std::string candump_line(double time, std::string_view interface, const CanFrame& frame);

/// Its views point into the file's text.
struct CandumpEntry {
    std::string_view stamp; ///< the time as it is written
    double time = 0;        ///< s
    std::string_view interface;
    CanFrame frame;
};

/// Reads a log line by line. The file must outlive it.
class CandumpReader {
public:
    explicit CandumpReader(const TextFile& file) : file_(&file), rest_(file.text) {}

    /// Passes over blank lines, comments and error frames. Throws BadInput for any other line that is not a
    /// frame, except a last one that was cut short.
    std::optional<CandumpEntry> next();

    [[nodiscard]] std::size_t error_frames() const noexcept { return error_frames_; }
    [[nodiscard]] bool cut_short() const noexcept { return cut_short_; }

private:
    const TextFile* file_;
    std::string_view rest_;
    int line_ = 0;
    std::size_t frames_ = 0;
    std::size_t error_frames_ = 0;
    bool cut_short_ = false;
};

struct CandumpSurvey {
    std::size_t frames = 0;
    double duration = 0; ///< s
    std::vector<std::string> interfaces;
};

/// Reads all of a log. Throws BadInput if it has no frames, or none on `interface` where that is given.
CandumpSurvey survey_candump(const TextFile& file, const std::string& interface = "");
std::string summarise_candump(const std::string& path);

} // namespace driveloop
