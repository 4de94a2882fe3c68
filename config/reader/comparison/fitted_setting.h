#pragma once

#include "config/reader/comparison/comparison.h"
#include "config/reader/toml/node.h"

#include <string>
#include <vector>

namespace driveloop {

/// A number of the setup that a fit may move. Values are in the unit that the setup writes it in.
struct FittedSetting {
    std::string name;
    std::vector<std::string> keys;
    std::string unit;
    double start = 0;
    double lowest = 0;
    double highest = 0;
};

/// A setup that can be read again with some of its numbers changed. Its functions may run in parallel.
class AdjustableSetup {
public:
    /// `document` has been read. Throws BadInput for a key that holds no number, or bounds that do not suit
    /// it.
    AdjustableSetup(const Document& document, const std::vector<FitRequest>& requests);

    [[nodiscard]] const std::vector<FittedSetting>& settings() const noexcept { return settings_; }
    /// With one value for each setting. Throws BadInput if the readers refuse them.
    [[nodiscard]] ComparisonSettings read(const std::vector<double>& values) const;
    /// The whole setup with these values, as a file that needs no other.
    [[nodiscard]] std::string to_toml(const std::vector<double>& values) const;

private:
    [[nodiscard]] Node adjusted(const std::vector<double>& values) const;

    Node tree_;
    std::vector<FittedSetting> settings_;
};

} // namespace driveloop
