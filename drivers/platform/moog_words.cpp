#include "drivers/platform/moog_words.h"

#include "io/text/strings.h"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <cmath>

namespace driveloop {
namespace {

constexpr double beyond_any_travel = 1.5; // m or rad

/// Half a turn about x takes ISO axes to Moog's, and leaves the order of the rotations as it is.
double sign_of(std::size_t axis, const MoogSettings& settings) noexcept {
    constexpr Pose half_turn{1, -1, -1, 1, -1, -1};
    return settings.reversed[axis] ? -half_turn[axis] : half_turn[axis];
}

double zero_of(std::size_t axis, const MoogSettings& settings) noexcept {
    return axis == pose_axis::heave ? settings.neutral_heave : 0.0;
}

} // namespace

void put_word(std::span<std::uint8_t> packet, std::size_t offset, std::uint32_t word) noexcept {
    for (std::size_t i = 0; i < 4; ++i) {
        packet[offset + i] = static_cast<std::uint8_t>(word >> (24 - 8 * i));
    }
}

std::uint32_t word_at(std::span<const std::uint8_t> packet, std::size_t offset) noexcept {
    std::uint32_t word = 0;
    for (const std::uint8_t byte : packet.subspan(offset, 4)) {
        word = word << 8U | byte;
    }
    return word;
}

void put_pose(std::span<std::uint8_t> packet, std::size_t offset, const AxisOrder& order, const Pose& pose,
              const MoogSettings& settings) noexcept {
    for (const std::size_t axis : order) {
        // The sum also turns -0 into 0, which a base that insists on zeros may tell apart.
        const double value = zero_of(axis, settings) + sign_of(axis, settings) * pose[axis];
        put_word(packet, offset, std::bit_cast<std::uint32_t>(static_cast<float>(value)));
        offset += 4;
    }
}

std::optional<Pose> pose_at(std::span<const std::uint8_t> packet, std::size_t offset, const AxisOrder& order,
                            const MoogSettings& settings) noexcept {
    Pose pose{};
    for (const std::size_t axis : order) {
        const double value = std::bit_cast<float>(word_at(packet, offset));
        if (!std::isfinite(value) || std::abs(value) > beyond_any_travel) {
            return std::nullopt;
        }
        pose[axis] = sign_of(axis, settings) * (value - zero_of(axis, settings));
        offset += 4;
    }
    return pose;
}

const MoogState* find_state(std::span<const MoogState> states, std::uint32_t number) noexcept {
    const auto found = std::ranges::find(states, number, &MoogState::number);
    return found == states.end() ? nullptr : &*found;
}

bool senses_stop(bool bit, const MoogSettings& settings) noexcept {
    return settings.stop_sense == (bit ? StopSense::set : StopSense::clear);
}

std::string explain_moog(const BaseReport& report, std::span<const MoogState> states,
                         std::span<const MoogFaultBit> bits) {
    std::vector<std::string> causes;
    for (std::size_t word = 0; word < report.faults.size(); ++word) {
        for (std::uint32_t left = report.faults[word]; left != 0; left &= left - 1) {
            const auto bit = static_cast<unsigned>(std::countr_zero(left));
            const auto known = std::ranges::find_if(
                bits, [&](const MoogFaultBit& each) { return each.word == word && each.bit == bit; });
            causes.push_back(known != bits.end()
                                 ? std::string(known->words)
                                 : fmt::format("bit {} of fault word {} is set", bit, word + 1));
        }
    }
    if (const MoogState* state = find_state(states, report.state);
        state != nullptr && (!causes.empty() || state->activity == BaseActivity::faulted)) {
        causes.push_back(fmt::format("it is {}", state->words));
    }
    return joined(causes, "; ");
}

} // namespace driveloop
