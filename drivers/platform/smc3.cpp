// The SMC3 firmware for three motors. Every packet is three bytes in square brackets.

#include "drivers/platform/actuator_map.h"
#include "drivers/platform/base_protocol.h"

#include <algorithm>
#include <cctype>
#include <utility>

namespace driveloop {
namespace {

constexpr std::size_t motor_count = 3;
constexpr std::size_t packet_size = 5;
constexpr int unanswered_before_monitoring = 20;

class Smc3 final : public BaseProtocol {
public:
    Smc3(const BaseSettings& settings, const GeometrySettings& rig)
        : map_(settings, rig, motor_count), actual_byte_(settings.actuators.target_first ? 3 : 2) {}

    [[nodiscard]] BaseAbilities abilities() const noexcept override {
        return {.replies = true, .reports_pose = true};
    }

    std::span<const std::uint8_t> pack(BaseOrder order, const Pose& pose,
                                       PlatformMode /*mode*/) noexcept override {
        size_ = 0;
        const bool follow = order == BaseOrder::follow;
        const auto counts = map_.counts_at(pose);
        for (std::size_t leg = 0; leg < map_.leg_count() && follow; ++leg) {
            add(letter_of(leg), counts[leg] >> 8U, counts[leg]);
        }
        // After the targets, or the motors would start towards old ones.
        if (follow && !enabled_) {
            add('e', 'n', 'a');
        }
        enabled_ = follow;
        // The firmware's monitor shows one motor at a time, so each is asked in turn. The monitor is for a
        // version that does not answer.
        unanswered_ = std::min(unanswered_ + 1, unanswered_before_monitoring + 1);
        for (std::size_t leg = 0; leg < map_.leg_count(); ++leg) {
            add('r', 'd', letter_of(leg));
            if (unanswered_ > unanswered_before_monitoring) {
                add('m', 'o', letter_of(leg) - 'A' + '1');
            }
        }
        return std::span(packets_).first(size_);
    }

    bool unpack(std::span<const std::uint8_t> bytes, BaseReport& report,
                BaseCounts& counts) noexcept override {
        bool renewed = false;
        for (const std::uint8_t byte : bytes) {
            window_[held_++] = byte;
            if (held_ < packet_size) {
                continue;
            }
            // Data may look like a bracket, so it goes by length, and after damage slips a byte at a time.
            if (window_.front() == '[' && window_.back() == ']' && std::isalpha(window_[1]) != 0) {
                renewed = take_packet(report, counts) || renewed;
                held_ = 0;
                in_step_ = true;
            } else {
                counts.malformed += std::exchange(in_step_, false) ? 1U : 0U;
                std::ranges::rotate(window_, window_.begin() + 1);
                --held_;
            }
        }
        return renewed;
    }

    void forget() noexcept override {
        heard_ = {};
        held_ = 0;
    }

private:
    [[nodiscard]] int letter_of(std::size_t leg) const noexcept {
        return 'A' + static_cast<int>(map_.output_of(leg));
    }

    void add(int first, int second, int third) noexcept {
        for (const int byte : {int{'['}, first, second, third, int{']'}}) {
            packets_[size_++] = static_cast<std::uint8_t>(byte);
        }
    }

    /// Makes a report once every leg has been heard from again.
    bool take_packet(BaseReport& report, BaseCounts& counts) noexcept {
        for (std::size_t leg = 0; leg < map_.leg_count(); ++leg) {
            if (window_[1] == letter_of(leg)) {
                positions_[leg] =
                    4 * window_[actual_byte_] + 1.5; // the middle of the four that it stands for
                heard_[leg] = true;
            }
        }
        if (std::cmp_less(std::ranges::count(heard_, true), map_.leg_count())) {
            return false;
        }
        heard_ = {};
        const auto pose = map_.pose_of(positions_, report.pose);
        if (!pose) {
            ++counts.malformed;
            return false;
        }
        report = {.pose = *pose};
        unanswered_ = 0;
        ++counts.replies;
        return true;
    }

    ActuatorMap map_;
    std::size_t actual_byte_;
    std::array<std::uint8_t, (3 * motor_count + 1) * packet_size> packets_{};
    std::size_t size_ = 0;
    bool enabled_ = false;
    int unanswered_ = 0;

    std::array<std::uint8_t, packet_size> window_{};
    std::size_t held_ = 0;
    bool in_step_ = true;
    Legs positions_{};
    std::array<bool, motor_count> heard_{};
};

} // namespace

std::unique_ptr<BaseProtocol> make_smc3(const BaseSettings& settings, const GeometrySettings& rig) {
    return std::make_unique<Smc3>(settings, rig);
}

} // namespace driveloop
