// The Thanos AMC-AASD15A controller: eight actuator positions in a frame, and no reply.

#include "drivers/platform/actuator_map.h"
#include "drivers/platform/base_protocol.h"

namespace driveloop {
namespace {

constexpr std::size_t output_count = 8;
constexpr std::uint16_t centre = 32768;

class Thanos final : public BaseProtocol {
public:
    Thanos(const BaseSettings& settings, const GeometrySettings& rig) : map_(settings, rig, output_count) {
        frame_[0] = frame_[1] = 0xFF;
        for (std::size_t output = 0; output < output_count; ++output) {
            put(output, centre);
        }
        frame_[18] = '\n';
        frame_[19] = '\r';
    }

    [[nodiscard]] BaseAbilities abilities() const noexcept override { return {}; }

    std::span<const std::uint8_t> pack(BaseOrder order, const Pose& pose,
                                       PlatformMode /*mode*/) noexcept override {
        if (order != BaseOrder::follow) {
            return {};
        }
        const auto counts = map_.counts_at(pose);
        for (std::size_t leg = 0; leg < map_.leg_count(); ++leg) {
            put(map_.output_of(leg), counts[leg]);
        }
        return frame_;
    }

private:
    void put(std::size_t output, std::uint16_t count) noexcept {
        frame_[2 + 2 * output] = static_cast<std::uint8_t>(count >> 8U);
        frame_[3 + 2 * output] = static_cast<std::uint8_t>(count);
    }

    ActuatorMap map_;
    std::array<std::uint8_t, 20> frame_{};
};

} // namespace

std::unique_ptr<BaseProtocol> make_thanos(const BaseSettings& settings, const GeometrySettings& rig) {
    return std::make_unique<Thanos>(settings, rig);
}

} // namespace driveloop
