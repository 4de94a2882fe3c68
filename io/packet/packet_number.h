#pragma once

#include "io/packet/packet_layout.h"

#include <optional>
#include <span>
#include <utility>

// One number into the bytes of its field, and back. `packet` is the whole of it.

namespace driveloop {

/// The least and the greatest that the field's type and size can hold.
std::pair<double, double> number_range(const PacketField& field) noexcept;

/// The number must be within that range. Whole types take the nearest.
void write_number(const PacketField& field, double number, std::span<std::uint8_t> packet) noexcept;
/// Nothing if a text field holds anything but its digits.
std::optional<double> read_number(const PacketField& field, std::span<const std::uint8_t> packet) noexcept;

} // namespace driveloop
