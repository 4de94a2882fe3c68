#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

// What a simulator and a view say to each other. io/schemas/view.fbs defines each field.
namespace driveloop {

inline constexpr std::uint16_t view_link_version = 1;

struct ViewRun {
    std::uint64_t number = 0;
    std::string title;
    std::string settings;
    std::vector<std::string> signals;
    bool may_drive = false;
};

struct ViewFrame {
    double time = 0; ///< s
    std::vector<double> values;
};

struct ViewBanner {
    std::string text;
};

struct ViewPedals {
    bool driving = false;
    double throttle = 0;
    double brake = 0;
    double clutch = 0;
    double turn = 0; ///< −1 to 1, left positive
};

struct ViewControls {
    std::uint64_t run = 0;
    ViewPedals pedals;
    std::vector<std::pair<std::string, double>> switches;
    bool closed = false;
};

using ViewMessage = std::variant<ViewRun, ViewFrame, ViewBanner, ViewControls>;

/// Without its length.
std::vector<std::uint8_t> encode_view_message(const ViewMessage& message);
/// Nothing for bytes that are malformed or of another version, or for controls that are not finite.
std::optional<ViewMessage> decode_view_message(std::span<const std::uint8_t> bytes);

/// Whether a view has any use for a signal. Of other vehicles and objects it needs only how they stand.
bool is_viewed(std::string_view signal);
/// Whether a view's keys may set an input.
bool is_cab_switch(std::string_view signal);

} // namespace driveloop
