#pragma once

#include "tools/compare/drive_fit.h"
#include "tools/compare/signal_error.h"

#include <optional>
#include <string>
#include <vector>

namespace driveloop {

struct StretchErrors {
    Stretch stretch;
    std::vector<SignalError> errors;
};

struct FitReport {
    DriveFit fit;
    StretchErrors fitted;            ///< on the stretch that the fit saw
    std::vector<SignalError> before; ///< on the judged stretch, with the values that it started from
};

struct ComparisonReport {
    std::string setup;
    std::string trace;
    std::string vehicle; ///< a few lines
    StretchErrors judged;
    std::optional<FitReport> fit;
    std::vector<std::string> notices;
    std::optional<double> failed_at; ///< s

    [[nodiscard]] bool passed() const;
    /// One sentence.
    [[nodiscard]] std::string verdict() const;
};

std::string comparison_text(const ComparisonReport& report);
std::string comparison_json(const ComparisonReport& report);
/// A web page with the tables and, for each signal, the overlay and the error.
std::string comparison_page(const ComparisonReport& report);
/// The overlays alone, as an SVG document.
std::string comparison_sheet(const ComparisonReport& report);

} // namespace driveloop
