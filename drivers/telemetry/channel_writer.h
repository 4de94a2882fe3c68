#pragma once

#include "drivers/telemetry/telemetry_settings.h"
#include "drivers/telemetry/vehicle_sample.h"

#include <functional>
#include <span>
#include <string_view>

namespace driveloop {

/// A channel is called "group_part", or "group" if it has no part.
struct ChannelName {
    std::string_view group;
    std::string_view part;
};

/// Writes a packet from its start, little-endian. A named channel is multiplied by its gain first.
class ChannelWriter {
public:
    /// `gains` has one for each channel, in the order written.
    ChannelWriter(std::span<std::uint8_t> packet, std::span<const double> gains) noexcept
        : packet_(packet), gains_(gains) {}
    /// For a dry run, which lists the channels.
    ChannelWriter(std::span<std::uint8_t> packet, std::vector<ChannelName>& names) noexcept
        : packet_(packet), names_(&names) {}

    void real(ChannelName name, double value);
    void real(std::string_view name, double value) { real({name, ""}, value); }
    void vector(std::string_view group, const Vec3& value);
    /// One channel of each wheel, whose parts are 1 to 4.
    template <typename Value>
    void wheels(std::string_view group, const MotionSample& motion, Value value) {
        for (std::size_t wheel = 0; wheel < motion.wheels.size(); ++wheel) {
            real(of_wheel(group, wheel), std::invoke(value, motion.wheels[wheel]));
        }
    }
    static ChannelName of_wheel(std::string_view group, std::size_t wheel) noexcept {
        return {group, std::string_view("1234").substr(wheel, 1)};
    }
    /// The nearest whole number within the limits.
    void rounded(ChannelName name, double value, double low, double high, std::size_t size);

    /// These have no gain. A whole number wraps.
    void fixed(double value) noexcept;
    void whole(std::int64_t value, std::size_t size) noexcept;
    void text(std::string_view letters, std::size_t size) noexcept;
    void zeros(std::size_t size) noexcept { text("", size); }

    [[nodiscard]] std::size_t size() const noexcept { return size_; }

private:
    double gained(ChannelName name, double value);

    std::span<std::uint8_t> packet_;
    std::span<const double> gains_;
    std::vector<ChannelName>* names_ = nullptr;
    std::size_t size_ = 0;
    std::size_t channel_ = 0;
};

} // namespace driveloop
