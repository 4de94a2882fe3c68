#include "drivers/cockpit/keys.h"

#include <array>
#include <cctype>
#include <span>
#include <utility>

namespace driveloop {
namespace {

using Meaning = std::pair<char, Key>;

constexpr auto plain_keys = std::to_array<Meaning>({
    {' ', Key::full_brake},
    {'c', Key::coast},
    {'d', Key::drive},
    {'n', Key::neutral},
    {'r', Key::reverse},
    {'p', Key::park},
    {'h', Key::parking_brake},
    {'+', Key::more_retarder},
    {'=', Key::more_retarder},
    {'-', Key::less_retarder},
    {'\n', Key::arm},
    {'\r', Key::arm},
    {'e', Key::engage_platform},
    {'x', Key::park_platform},
    {'q', Key::quit},
});

/// By the last byte of ESC [ A or ESC O A, and so on.
constexpr auto arrows =
    std::to_array<Meaning>({{'A', Key::faster}, {'B', Key::slower}, {'C', Key::right}, {'D', Key::left}});

std::optional<Key> look_up(std::span<const Meaning> meanings, char byte) noexcept {
    for (const auto& [known, key] : meanings) {
        if (known == byte) {
            return key;
        }
    }
    return std::nullopt;
}

} // namespace

std::optional<Key> KeyDecoder::feed(char byte) noexcept {
    const Stage stage = std::exchange(stage_, Stage::plain);
    if (byte == '\x1b') {
        stage_ = Stage::escape;
    } else if (stage == Stage::plain) {
        return look_up(plain_keys, static_cast<char>(std::tolower(static_cast<unsigned char>(byte))));
    } else if (stage == Stage::escape) {
        stage_ = byte == '[' || byte == 'O' ? Stage::sequence : Stage::plain;
    } else if (stage == Stage::sequence) {
        // Bytes below @ are parameters. Linux's console sends F1 to F5 as ESC [ [ A and so on.
        stage_ = byte < '@' ? Stage::sequence : byte == '[' ? Stage::function_key : Stage::plain;
        return look_up(arrows, byte);
    }
    return std::nullopt;
}

void KeyDecoder::pause() noexcept {
    if (stage_ == Stage::escape) {
        stage_ = Stage::plain;
    }
}

} // namespace driveloop
