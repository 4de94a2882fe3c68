#pragma once

#include "io/text/problems.h"

#include <cstddef>
#include <span>
#include <string_view>

namespace driveloop {

/// How the numbers of an OpenCRG file are stored, in records of 80 bytes.
struct CrgFormat {
    bool text = false;
    bool doubles = false;
    bool padded = false; ///< each row starts a new record

    /// Bytes of one number.
    [[nodiscard]] std::size_t width() const { return std::size_t{text ? 10U : 4U} * (doubles ? 2 : 1); }
};

/// Reads the data of an OpenCRG file, one row of channels after another. Missing values are NaN.
class CrgRows {
public:
    /// `origin` is the line before the data.
    CrgRows(std::string_view data, CrgFormat format, Origin origin)
        : rest_(data), format_(format), origin_(std::move(origin)) {}

    /// Fills `row`, or says that only filling is left. Throws BadInput.
    bool read(std::span<double> row);
    /// No more rows of this many channels can be left.
    [[nodiscard]] std::size_t most_rows(std::size_t channels) const;
    /// The line last read; binary data has none.
    [[nodiscard]] Origin origin() const { return {origin_.file, format_.text ? origin_.line : 0}; }
    /// Whether all that is left could be the filling of the last record.
    [[nodiscard]] bool in_last_record() const;

private:
    bool read_text(std::span<double> row);
    bool read_binary(std::span<double> row);
    bool next_line();
    double take_field();

    std::string_view rest_;
    std::string_view line_; ///< what is left of it
    CrgFormat format_;
    Origin origin_;
};

} // namespace driveloop
