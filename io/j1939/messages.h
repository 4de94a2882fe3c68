#pragma once

#include "io/can/database.h"

#include <cstdint>
#include <span>

namespace driveloop {

/// The messages of docs/j1939.md, each from its usual source. Every signal has its number as the attribute
/// SPN.
const CanDatabase& j1939_database();
/// Of a group that the database has.
const CanMessage& j1939_message(std::uint32_t group) noexcept;
/// The signal's place in a message of that database, which must have it.
std::size_t place_of_spn(std::uint32_t group, unsigned spn) noexcept;

/// One diagnostic trouble code of DM1.
struct TroubleCode {
    static constexpr std::size_t first_byte = 2; ///< after the lamps
    static constexpr std::size_t bytes = 4;

    std::uint32_t spn = 0; ///< what has failed, in 19 bits
    unsigned fmi = 0;      ///< how, in 5 bits
    unsigned occurrences = 0;

    static TroubleCode read(std::span<const std::uint8_t> four) noexcept;
    void write(std::span<std::uint8_t> four) const noexcept;
    /// All zeros, or all ones, fill a message that has no code to give.
    [[nodiscard]] bool is_real() const noexcept { return (spn != 0 || fmi != 0) && spn != 0x7'FFFF; }
};

} // namespace driveloop
