#pragma once

#include "io/can/database.h"

#include <array>
#include <cstdint>
#include <optional>
#include <span>

namespace driveloop {

/// A CRC of 8 or 16 bits that is not bit-reflected.
struct Crc {
    unsigned width;
    unsigned polynomial;
    unsigned remainder; ///< at first, the start value
    unsigned final_xor;

    void feed(std::uint8_t byte) noexcept;
    [[nodiscard]] unsigned result() const noexcept { return remainder ^ final_xor; }
};

inline constexpr Crc crc_sae_j1850{8, 0x1D, 0xFF, 0xFF};
inline constexpr Crc crc_e2e_1{8, 0x1D, 0, 0};
inline constexpr Crc crc_8h2f{8, 0x2F, 0xFF, 0xFF};
inline constexpr Crc crc_ccitt_false{16, 0x1021, 0xFFFF, 0};

/// In the order of the rig's words for them.
enum class Checksum : std::uint8_t {
    none,
    sae_j1850,
    autosar_8h2f,
    ccitt_false,
    e2e_1,
    e2e_2,
    e2e_5,
    e2e_11,
    toyota,
    honda,
    xbr,
    tsc1
};

/// What profiles 1 and 11 feed to the CRC of their data identifier.
enum class DataIdMode : std::uint8_t { both, low, alternating, nibble };

/// A message's rolling counter and checksum. A field of no length is absent.
struct Protection {
    Checksum scheme = Checksum::none;
    BitField checksum;
    BitField counter;
    std::uint64_t counter_values = 0; ///< it counts from 0 to one less
    std::uint16_t data_id = 0;
    DataIdMode data_id_mode = DataIdMode::both;
    std::array<std::uint8_t, 16> data_ids{}; ///< of profile 2, by counter

    /// Where the scheme usually keeps its fields in a message of `size` bytes.
    static Protection usual(Checksum scheme, std::size_t size) noexcept;

    [[nodiscard]] std::size_t least_size() const noexcept;
    /// Writes the counter for the message's `count`th sending, and then the checksum.
    void seal(std::uint32_t id, std::span<std::uint8_t> bytes, std::uint64_t count) const noexcept;
    [[nodiscard]] bool checksum_holds(std::uint32_t id, std::span<const std::uint8_t> bytes) const noexcept;
};

/// Follows the counter of a message that is received.
class CounterWatch {
public:
    /// How far the counter has moved on: 1 if all is well, 0 if it stands still, and more if frames were
    /// lost.
    std::uint64_t advance(const Protection& protection, std::span<const std::uint8_t> bytes) noexcept;

private:
    std::optional<std::uint64_t> last_;
};

} // namespace driveloop
