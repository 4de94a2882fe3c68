// Moog's MB-E-6DOF, document CDS7330.

#include "drivers/platform/moog_words.h"

#include <cmath>

namespace driveloop {
namespace {

constexpr std::size_t header_size = 16;
constexpr std::size_t command_size = 52;
constexpr std::size_t reply_size = 68;
constexpr std::uint32_t command_id = 100;
constexpr std::uint32_t reply_id = 200;
constexpr std::uint32_t dof_feedback = 0x40;
constexpr AxisOrder axis_order{3, 4, 5, 0, 1, 2}; // roll, pitch, yaw, surge, sway, heave

constexpr std::uint32_t no_command = 0;
constexpr std::uint32_t engage = 1;
constexpr std::uint32_t disengage = 2;
constexpr std::uint32_t reset = 3;

constexpr std::uint32_t stop_faults = 3U << 15U; // in the second word
constexpr std::uint32_t stop_input = 1U << 2U;

constexpr auto states = std::to_array<MoogState>({
    {0, BaseActivity::starting, "initialising"},
    {1, BaseActivity::down, "ready"},
    {2, BaseActivity::rising, "in standby"},
    {3, BaseActivity::engaged, "engaged"},
    {4, BaseActivity::lowering, "parking"},
    {8, BaseActivity::faulted, "in fault 1"},
    {9, BaseActivity::faulted, "in fault 2"},
    {10, BaseActivity::faulted, "holding in fault 2"},
    {11, BaseActivity::faulted, "disabled"},
    {12, BaseActivity::faulted, "inhibited"},
    {13, BaseActivity::faulted, "frozen"},
});

constexpr auto fault_bits = std::to_array<MoogFaultBit>({
    {0, 0, "the host's commands stopped coming"},
    {0, 9, "its home switches disagree"},
    {1, 0, "it lost mains power"},
    {1, 4, "an actuator could not follow"},
    {1, 6, "a command was out of range"},
    {1, 15, "its emergency shut-off opened"},
    {1, 16, "its emergency stop opened"},
    {1, 20, "its safety relay is open"},
    {1, 22, "an interlock is open"},
    {2, 0, "it passed its acceleration limit"},
    {2, 1, "it passed its speed limit"},
    {2, 3, "an actuator extended too far"},
    {2, 4, "an actuator retracted too far"},
});

std::uint32_t word_for(BaseOrder order, bool ready) noexcept {
    switch (order) {
    case BaseOrder::engage:
        return ready ? engage : no_command;
    case BaseOrder::greet: // a base left engaged would follow the pose in a packet with no command
    case BaseOrder::park:
        return disengage;
    case BaseOrder::reset:
        return reset;
    case BaseOrder::rest:
    case BaseOrder::follow:
        break;
    }
    return no_command;
}

class MoogMbe final : public BaseProtocol {
public:
    explicit MoogMbe(const BaseSettings& settings) : settings_(settings.moog) {
        put_word(packet_, 0, command_size - header_size);
        put_word(packet_, 12, command_id);
        put_word(packet_, 20, static_cast<std::uint32_t>(std::lround(settings.rate)) << 16U | dof_feedback);
    }

    [[nodiscard]] BaseAbilities abilities() const noexcept override { return {true, true, true}; }

    std::span<const std::uint8_t> pack(BaseOrder order, const Pose& pose,
                                       PlatformMode /*mode*/) noexcept override {
        put_word(packet_, 4, ++sequence_);
        put_word(packet_, 16, word_for(order, ready_));
        put_pose(packet_, 24, axis_order, pose, settings_);
        return packet_;
    }

    bool unpack(std::span<const std::uint8_t> bytes, BaseReport& report,
                BaseCounts& counts) noexcept override {
        const bool whole = bytes.size() == reply_size && word_at(bytes, 0) == reply_size - header_size &&
                           word_at(bytes, 12) == reply_id;
        const MoogState* state = whole ? find_state(states, word_at(bytes, 16) & 0xFU) : nullptr;
        const auto pose = whole ? pose_at(bytes, 40, axis_order, settings_) : std::nullopt;
        if (state == nullptr || !pose) {
            ++counts.malformed;
            return false;
        }
        const std::uint32_t count = word_at(bytes, 4);
        if (last_count_ && static_cast<std::int32_t>(count - *last_count_) <= 0) {
            ++counts.late;
            return false;
        }
        last_count_ = count;
        ready_ = state->activity == BaseActivity::down;
        report = {.activity = state->activity,
                  .emergency_stop = (word_at(bytes, 28) & stop_faults) != 0 ||
                                    senses_stop((word_at(bytes, 20) & stop_input) != 0, settings_),
                  .state = state->number,
                  .faults = {word_at(bytes, 24), word_at(bytes, 28), word_at(bytes, 32)},
                  .pose = *pose};
        ++counts.replies;
        return true;
    }

    void forget() noexcept override { last_count_.reset(); }

    [[nodiscard]] std::string explain(const BaseReport& report) const override {
        return explain_moog(report, states, fault_bits);
    }

private:
    MoogSettings settings_;
    std::array<std::uint8_t, command_size> packet_{};
    std::uint32_t sequence_ = 0;
    std::optional<std::uint32_t> last_count_;
    bool ready_ = false;
};

} // namespace

std::unique_ptr<BaseProtocol> make_moog_mbe(const BaseSettings& settings) {
    return std::make_unique<MoogMbe>(settings);
}

} // namespace driveloop
