#pragma once

#include "io/can/frame.h"
#include "io/text/problems.h"

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace driveloop {

/// Where a value lies in a message. Bit 0 is the lowest of the first byte.
struct BitField {
    /// The least significant bit if little-endian, and the most significant if big-endian, as in a DBC file.
    unsigned start = 0;
    unsigned length = 0; ///< up to 64
    bool big_endian = false;
};

enum class RawType : std::uint8_t { unsigned_whole, signed_whole, float32, float64 };

using CanAttributes = std::map<std::string, std::string, std::less<>>;

/// Its value is raw × scale + offset, in `unit`.
struct CanSignal {
    struct RawRange {
        std::uint64_t first = 0;
        std::uint64_t last = 0;
    };

    std::string name;
    BitField field;
    RawType type = RawType::unsigned_whole;
    double scale = 1;
    double offset = 0;
    double low = 0; ///< with `high`, the stated range; there is none unless low < high
    double high = 0;
    std::string unit;
    bool j1939 = false;                      ///< its highest raw values mean "error" and "not available"
    std::optional<std::uint64_t> start_bits; ///< sent while nothing sets it
    bool is_multiplexer = false;
    std::optional<std::size_t> multiplexer; ///< the signal of the message that says whether this one is there
    std::vector<RawRange> selected_by;      ///< the raw values with which it says so
    std::map<std::int64_t, std::string> value_names; ///< by raw value
    CanAttributes attributes;
    int line = 0;
};

struct CanMessage {
    std::string name;
    std::uint32_t id = 0;
    bool extended = false;
    bool fd = false;
    bool bit_rate_switch = false;
    bool j1939 = false;       ///< known by its group number, from any source; may span several frames
    bool placeholder = false; ///< it only holds the signals that an editor has not placed
    std::size_t size = 0;     ///< bytes
    std::vector<std::string> senders;
    double period = 0;      ///< s; 0 if it is not cyclic
    double start_delay = 0; ///< s
    std::vector<CanSignal> signals;
    CanAttributes attributes;
    int line = 0;

    [[nodiscard]] std::optional<std::size_t> find(std::string_view signal) const;
    [[nodiscard]] std::vector<std::string> signal_names() const;
};

struct CanDatabase {
    std::vector<CanMessage> messages;
    std::vector<std::string> nodes;
    CanAttributes attributes;
    std::vector<Problem> warnings;

    [[nodiscard]] const CanMessage* find(std::string_view message) const;
    [[nodiscard]] std::vector<std::string> message_names() const;
};

/// Finds the message that a frame carries. The database must outlive it.
class MessageIndex {
public:
    explicit MessageIndex(const CanDatabase& database);

    /// By the whole identifier, or else by J1939's group number. Null if there is none.
    [[nodiscard]] const CanMessage* find(std::uint32_t id, bool extended) const noexcept;

private:
    std::map<std::uint32_t, const CanMessage*> by_id_; ///< with the extended flag
    std::multimap<std::uint32_t, const CanMessage*> by_group_;
};

/// A remedy that names the nearest of `known`, or else lists some.
std::string suggestion(std::string_view typed, const std::vector<std::string>& known);

} // namespace driveloop
