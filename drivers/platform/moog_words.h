#pragma once

#include "drivers/platform/base_protocol.h"

#include <optional>
#include <vector>

// What Moog's two protocols share: big-endian words, and axes that point forward, right and down.

namespace driveloop {

/// The axes of a Pose, in the order in which a packet carries them.
using AxisOrder = std::array<std::size_t, 6>;

/// Where a base's state number leads.
struct MoogState {
    std::uint32_t number;
    BaseActivity activity;
    std::string_view words;
};

struct MoogFaultBit {
    std::size_t word;
    unsigned bit;
    std::string_view words;
};

void put_word(std::span<std::uint8_t> packet, std::size_t offset, std::uint32_t word) noexcept;
std::uint32_t word_at(std::span<const std::uint8_t> packet, std::size_t offset) noexcept;

/// Six floats from `offset` on.
void put_pose(std::span<std::uint8_t> packet, std::size_t offset, const AxisOrder& order, const Pose& pose,
              const MoogSettings& settings) noexcept;
/// Nothing if a value is not finite, or is far beyond any base's travel.
std::optional<Pose> pose_at(std::span<const std::uint8_t> packet, std::size_t offset, const AxisOrder& order,
                            const MoogSettings& settings) noexcept;

/// Null for a number that the protocol does not have.
const MoogState* find_state(std::span<const MoogState> states, std::uint32_t number) noexcept;
/// Whether the discrete input that senses the emergency stop says that it is pressed.
bool senses_stop(bool bit, const MoogSettings& settings) noexcept;
/// Names the state and each fault bit, also one whose meaning is not known.
std::string explain_moog(const BaseReport& report, std::span<const MoogState> states,
                         std::span<const MoogFaultBit> bits);

} // namespace driveloop
