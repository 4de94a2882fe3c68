#pragma once

#include "io/packet/packet_layout.h"
#include "io/text/units.h"
#include "rt_core/signals/signal_table.h"

#include <optional>
#include <span>

namespace driveloop {

/// What became of a packet that was received. Only an accepted one may be followed.
enum class PacketVerdict : std::uint8_t {
    accepted,
    malformed,    ///< its length, a constant or a digit is wrong
    bad_checksum, ///< damaged
    out_of_range, ///< a number is not finite, or lies outside its field's range
    stale,        ///< its counter has not moved on
};

/// Turns signals into the bytes of a layout, and back. Only the constructor allocates.
class PacketCodec {
public:
    /// Throws BadInput for a signal that the table lacks, a unit that does not convert, or a received signal
    /// that is not an input. The table is not kept.
    PacketCodec(PacketLayout layout, const SignalTable& table, PacketDirection direction);

    [[nodiscard]] const PacketLayout& layout() const noexcept { return layout_; }
    [[nodiscard]] std::size_t size() const noexcept { return layout_.size(); }
    /// Those that it carries, each once.
    [[nodiscard]] const std::vector<SignalId>& signals() const noexcept { return signals_; }

    /// Writes the `count`th packet into the first size() bytes. `values` is indexed by SignalId, in SI.
    /// A number that does not fit stays at its limit, and one that is not finite goes as 0 would; it gives
    /// how many there were of both.
    std::size_t encode(std::span<const double> values, std::uint64_t count,
                       std::span<std::uint8_t> packet) const noexcept;

    /// Checks length, constants and checksums only.
    [[nodiscard]] PacketVerdict check_framing(std::span<const std::uint8_t> packet) const noexcept;
    /// Writes `values` only if the packet is accepted. A counter must be ahead of the last one accepted, by
    /// no more than half its range.
    PacketVerdict decode(std::span<const std::uint8_t> packet, std::span<double> values) noexcept;
    /// After a silence: the other end may have begun counting anew.
    void forget_counter() noexcept { last_count_.reset(); }

private:
    /// What the table says of one field.
    struct Binding {
        std::vector<std::optional<SignalId>> signals;
        Unit unit;
    };

    /// Takes note of the counter if all is well.
    PacketVerdict check_numbers(std::span<const std::uint8_t> packet) noexcept;

    PacketLayout layout_;
    std::vector<Binding> bindings_;
    std::vector<SignalId> signals_;
    std::optional<std::uint64_t> last_count_;
};

/// Finds packets in a stream, such as a serial port's, however it is cut. It goes by length, so data may
/// look like the constants; after damage it moves on a byte at a time until the framing holds again.
class PacketFramer {
public:
    /// The codec must outlive it.
    explicit PacketFramer(const PacketCodec& codec);

    /// Gives the packet that this byte completes, valid until the next call; otherwise nothing.
    std::span<const std::uint8_t> feed(std::uint8_t byte) noexcept;
    /// Bytes that belonged to no packet.
    [[nodiscard]] std::uint64_t skipped() const noexcept { return skipped_; }
    /// Drops a packet that was begun.
    void clear() noexcept { held_ = 0; }

private:
    const PacketCodec* codec_;
    std::vector<std::uint8_t> window_;
    std::size_t held_ = 0;
    std::uint64_t skipped_ = 0;
};

} // namespace driveloop
