#include "io/crg/crg_settings.h"

#include "io/text/strings.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace driveloop {
namespace {

/// Reads a block's values, and remembers which were asked for.
class BlockReader {
public:
    explicit BlockReader(const CrgBlock& block) : block_(&block) {}

    std::optional<double> value(const std::string& key) {
        known_.push_back(key);
        return crg_value(*block_, key);
    }
    double not_negative(const std::string& key) {
        const double length = value(key).value_or(0);
        require(length >= 0, key, "a length of zero or more");
        return length;
    }
    std::optional<double> stretch(const std::string& key) {
        const std::optional<double> scale = value(key);
        require(scale.value_or(1) >= 1e-3, key, "a scale of at least 0.001");
        return scale;
    }
    template <typename Mode>
    Mode mode(const std::string& key, Mode fallback, Mode last) {
        const double number = value(key).value_or(static_cast<int>(fallback));
        require(number >= 0 && number <= static_cast<int>(last) && number == std::floor(number), key,
                fmt::format("a whole number from 0 to {}", static_cast<int>(last)));
        return static_cast<Mode>(static_cast<int>(number));
    }
    CrgAnchor anchor(const std::string& key) {
        return {value(key), value(key + "_fraction"), value(key + "_offset").value_or(0)};
    }

    /// Other programs have settings of their own, so only what looks like a slip is refused.
    void refuse_slips() const {
        for (const auto& [key, line] : *block_) {
            if (std::ranges::find(known_, key) != known_.end() || key.starts_with("refline_search")) {
                continue;
            }
            if (const std::optional<std::string> meant = nearest_name(key, known_)) {
                throw BadInput(line.origin, in_quotes(key) + " is not a setting of OpenCRG",
                               "Did you mean " + *meant + "?");
            }
        }
    }

private:
    void require(bool holds, const std::string& key, std::string_view wanted) const {
        if (!holds) {
            const CrgLine& line = block_->at(key);
            throw BadInput(line.origin, key + " cannot be " + line.text, fmt::format("Give {}.", wanted));
        }
    }

    const CrgBlock* block_;
    std::vector<std::string> known_;
};

} // namespace

CrgOptions read_crg_options(const CrgBlock& block) {
    BlockReader reader(block);
    const CrgOptions options{.border_u = reader.mode("border_mode_u", CrgBorder::keep, CrgBorder::reflect),
                             .border_v = reader.mode("border_mode_v", CrgBorder::keep, CrgBorder::reflect),
                             .border_offset_u = reader.value("border_offset_u").value_or(0),
                             .border_offset_v = reader.value("border_offset_v").value_or(0),
                             .smooth_start = reader.not_negative("border_smooth_ubeg"),
                             .smooth_end = reader.not_negative("border_smooth_uend"),
                             .closed = reader.mode("refline_continuation", false, true)};
    reader.refuse_slips();
    return options;
}

CrgModifiers read_crg_modifiers(const CrgBlock& block) {
    BlockReader reader(block);
    CrgModifiers modifiers{.scale_heights = reader.value("scale_z_grid").value_or(1),
                           .scale_slope = reader.value("scale_slope"),
                           .scale_banking = reader.value("scale_banking").value_or(1),
                           .scale_length = reader.stretch("scale_length"),
                           .scale_width = reader.stretch("scale_width").value_or(1),
                           .scale_curvature = reader.value("scale_curvature"),
                           .holes = reader.mode("grid_nan_mode", CrgHoles::keep_last, CrgHoles::keep_last),
                           .hole_offset = reader.value("grid_nan_offset").value_or(0),
                           .by_point = std::ranges::any_of(
                               block, [](const auto& entry) { return entry.first.starts_with("refpoint_"); }),
                           .u = reader.anchor("refpoint_u"),
                           .v = reader.anchor("refpoint_v"),
                           .centre_x = reader.value("refline_rotcenter_x"),
                           .centre_y = reader.value("refline_rotcenter_y")};
    const auto placing = [&](const std::string& axis) {
        const std::optional<double> point = reader.value("refpoint_" + axis);
        const std::optional<double> offset = reader.value("refline_offset_" + axis);
        return (modifiers.by_point ? point : offset).value_or(0);
    };
    modifiers.x = placing("x");
    modifiers.y = placing("y");
    modifiers.z = placing("z");
    modifiers.heading = placing("phi");
    reader.refuse_slips();
    return modifiers;
}

} // namespace driveloop
