#pragma once

#include "io/can/frame.h"

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

// The datagrams of cannelloni, version 2.

namespace driveloop {

/// Makes a datagram of as many frames as an Ethernet packet holds, and takes those off the front of `frames`.
std::vector<std::uint8_t> pack_cannelloni(std::span<const CanFrame>& frames, std::uint8_t sequence);

/// Adds the datagram's frames, but for error frames, and gives its sequence number. A malformed one adds
/// none.
std::optional<std::uint8_t> unpack_cannelloni(std::span<const std::uint8_t> datagram,
                                              std::vector<CanFrame>& frames);

} // namespace driveloop
