#pragma once

#include <cstdio>
#include <memory>
#include <span>
#include <string>
#include <vector>

namespace driveloop {

/// Writes numbers under a header, each with the fewest digits that read back to the same bits.
class CsvWriter {
public:
    /// The path "-" is standard output. Throws BadInput if the file cannot be made.
    CsvWriter(const std::string& path, const std::vector<std::string>& columns);

    void write_row(std::span<const double> values);
    void flush();
    /// Why writing first failed, as on a full disk; empty if it has not. Ask after flush().
    [[nodiscard]] const std::string& error() const noexcept { return error_; }

private:
    void write_line();
    void note_error();

    std::unique_ptr<std::FILE, int (*)(std::FILE*)> file_;
    std::string line_;
    std::string error_;
};

/// A tick's time to the nanosecond, so that 70 steps of 1 ms are 0.07 s and not 0.07000000000000001 s.
double tidy_time(double time) noexcept;

} // namespace driveloop
