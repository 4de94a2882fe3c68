#include "io/text/csv_writer.h"

#include "io/files/patient_file.h"
#include "io/text/problems.h"
#include "io/text/strings.h"

#include <array>
#include <charconv>
#include <cmath>

namespace driveloop {

CsvWriter::CsvWriter(const std::string& path, const std::vector<std::string>& columns)
    : file_(open_patient_file(path), std::fclose) {
    if (!file_) {
        note_error();
        throw BadInput({path}, "cannot be written: " + error_,
                       "Name a file in a folder that exists and that you may write to.");
    }
    for (const std::string& column : columns) {
        const bool plain = column.find_first_of(",\"\n") == std::string::npos;
        line_ += (plain ? column : '"' + replaced(column, "\"", "\"\"") + '"') + ',';
    }
    write_line();
}

void CsvWriter::write_row(std::span<const double> values) {
    std::array<char, 32> digits{};
    for (const double value : values) {
        line_.append(digits.data(), std::to_chars(digits.data(), digits.data() + digits.size(), value).ptr);
        line_ += ',';
    }
    write_line();
}

void CsvWriter::write_line() {
    if (!line_.empty() && error_.empty()) {
        line_.back() = '\n';
        if (std::fwrite(line_.data(), 1, line_.size(), file_.get()) != line_.size()) {
            note_error();
        }
    }
    line_.clear();
}

void CsvWriter::flush() {
    if (error_.empty() && std::fflush(file_.get()) != 0) {
        note_error();
    }
}

void CsvWriter::note_error() {
    error_ = last_file_error().message();
}

double tidy_time(double time) noexcept {
    return std::round(time * 1e9) / 1e9;
}

} // namespace driveloop
