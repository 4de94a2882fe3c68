#pragma once

#include <cstdint>
#include <optional>

namespace driveloop {

/// What a key asks for.
enum class Key : std::uint8_t {
    faster,
    slower,
    left,
    right,
    full_brake,
    coast,
    drive,
    neutral,
    reverse,
    park,
    parking_brake,
    more_retarder,
    less_retarder,
    arm,
    engage_platform,
    park_platform,
    quit,
};

/// Reads keys from a terminal's bytes. An escape sequence may be split between reads, and one that is not
/// an arrow is dropped whole, so that its letters are never taken for keys.
class KeyDecoder {
public:
    std::optional<Key> feed(char byte) noexcept;
    /// No byte has come for a while, so an escape before it was the Esc key alone.
    void pause() noexcept;

private:
    enum class Stage : std::uint8_t { plain, escape, sequence, function_key };
    Stage stage_ = Stage::plain;
};

} // namespace driveloop
