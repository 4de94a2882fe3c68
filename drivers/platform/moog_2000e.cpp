// Moog's 6DOF2000E, document CDS7237.

#include "drivers/platform/moog_words.h"

namespace driveloop {
namespace {

constexpr std::size_t command_size = 32;
constexpr std::size_t reply_size = 40;
constexpr AxisOrder axis_order{3, 4, 2, 0, 5, 1}; // roll, pitch, heave, surge, yaw, lateral

constexpr std::uint32_t new_position = 130;
constexpr std::uint32_t reset = 160;
constexpr std::uint32_t choose_dof_mode = 170;
constexpr std::uint32_t start = 175;
constexpr std::uint32_t park = 210;

constexpr std::uint32_t dof_mode = 1;
constexpr std::uint32_t stop_fault = 1U << 15U;
constexpr std::uint32_t stop_input = 1U << 7U;

constexpr auto states = std::to_array<MoogState>({
    {0, BaseActivity::starting, "powering up"},
    {1, BaseActivity::down, "idle"},
    {2, BaseActivity::rising, "in standby"},
    {3, BaseActivity::engaged, "engaged"},
    {7, BaseActivity::lowering, "parking"},
    {8, BaseActivity::faulted, "in fault 1"},
    {9, BaseActivity::faulted, "in fault 2, which a reset clears"},
    {10, BaseActivity::faulted, "in fault 3, which no reset clears"},
    {11, BaseActivity::faulted, "disabled, until its power is switched off and on"},
    {12, BaseActivity::faulted, "inhibited, which a reset clears"},
});

constexpr auto fault_bits = std::to_array<MoogFaultBit>({
    {0, 15, "its emergency stop opened"},
    {0, 14, "an actuator reached its snubber"},
    {0, 13, "an actuator ran away"},
    {0, 12, "its battery is weak"},
    {0, 11, "its controller is overloaded (low idle rate)"},
    {0, 10, "a motor is too hot"},
    {0, 9, "a command was out of range"},
    {0, 8, "it received an invalid frame"},
    {0, 7, "its controller's watchdog tripped"},
    {0, 6, "a limit switch opened"},
    {0, 5, "the drives' power bus failed"},
    {0, 4, "an amplifier failed"},
    {0, 3, "the host's commands stopped coming"},
    {0, 2, "it could not find home"},
    {0, 1, "it left its envelope"},
    {0, 0, "a motor's torque was too high"},
});

class Moog2000E final : public BaseProtocol {
public:
    explicit Moog2000E(const MoogSettings& settings) : settings_(settings) {}

    [[nodiscard]] BaseAbilities abilities() const noexcept override { return {true, true, true}; }

    std::span<const std::uint8_t> pack(BaseOrder order, const Pose& pose,
                                       PlatformMode /*mode*/) noexcept override {
        put_word(packet_, 0, word_for(order));
        put_pose(packet_, 4, axis_order, pose, settings_);
        return packet_;
    }

    bool unpack(std::span<const std::uint8_t> bytes, BaseReport& report,
                BaseCounts& counts) noexcept override {
        const bool whole = bytes.size() == reply_size;
        const MoogState* state = whole ? find_state(states, word_at(bytes, 8) & 0xFU) : nullptr;
        const auto pose = whole ? pose_at(bytes, 12, axis_order, settings_) : std::nullopt;
        if (state == nullptr || !pose) {
            ++counts.malformed;
            return false;
        }
        const std::uint32_t faults = word_at(bytes, 0);
        in_dof_mode_ = (word_at(bytes, 8) >> 5U & 3U) == dof_mode;
        report = {.activity = state->activity,
                  .emergency_stop = (faults & stop_fault) != 0 ||
                                    senses_stop((word_at(bytes, 4) & stop_input) != 0, settings_),
                  .state = state->number,
                  .faults = {faults},
                  .pose = *pose};
        ++counts.replies;
        return true;
    }

    void forget() noexcept override { in_dof_mode_ = false; }

    [[nodiscard]] std::string explain(const BaseReport& report) const override {
        return explain_moog(report, states, fault_bits);
    }

private:
    [[nodiscard]] std::uint32_t word_for(BaseOrder order) const noexcept {
        switch (order) {
        case BaseOrder::engage:
            // In another mode the base would take the pose for six leg lengths.
            return in_dof_mode_ ? start : choose_dof_mode;
        case BaseOrder::follow:
            return new_position;
        case BaseOrder::park:
            return park;
        case BaseOrder::reset:
            return reset;
        case BaseOrder::greet:
        case BaseOrder::rest:
            break;
        }
        return choose_dof_mode;
    }

    MoogSettings settings_;
    std::array<std::uint8_t, command_size> packet_{};
    bool in_dof_mode_ = false;
};

} // namespace

std::unique_ptr<BaseProtocol> make_moog_2000e(const BaseSettings& settings) {
    return std::make_unique<Moog2000E>(settings.moog);
}

} // namespace driveloop
