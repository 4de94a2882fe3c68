#include "io/can/slcan.h"

#include "io/can/hex.h"

#include <algorithm>
#include <utility>

namespace driveloop {
namespace {

/// Data, remote, FD and FD with the switch; capitals for 29 bits.
constexpr std::string_view letters = "trdbTRDB";
constexpr std::size_t stamp_digits = 4;

} // namespace

std::string slcan_line(const CanFrame& frame) {
    const std::size_t kind = frame.fd ? (frame.bit_rate_switch ? 3 : 2) : frame.remote ? 1 : 0;
    std::string line(1, letters[kind + (frame.extended ? 4 : 0)]);
    append_hex(line, frame.id, frame.extended ? 8 : 3);
    append_hex(line, length_code(frame.size), 1);
    for (const std::uint8_t byte : frame.bytes()) {
        append_hex(line, byte, 2);
    }
    return line + '\r';
}

bool is_slcan_frame(std::string_view line) noexcept {
    return line.find_first_of(letters) == 0;
}

std::optional<CanFrame> slcan_frame(std::string_view line) noexcept {
    if (!is_slcan_frame(line)) {
        return std::nullopt;
    }
    const std::size_t letter = letters.find(line.front());
    CanFrame frame{.extended = letter >= 4,
                   .remote = letter % 4 == 1,
                   .fd = letter % 4 >= 2,
                   .bit_rate_switch = letter % 4 == 3};
    const std::size_t id_digits = frame.extended ? 8 : 3;
    if (line.size() < id_digits + 2) {
        return std::nullopt;
    }
    const auto id = parse_hex(line.substr(1, id_digits));
    const auto code = parse_hex(line.substr(1 + id_digits, 1));
    frame.id = id.value_or(0);
    frame.size = fd_sizes[code.value_or(0)];
    std::string_view data = line.substr(id_digits + 2);
    if (data.size() == (2 * frame.bytes().size()) + stamp_digits) {
        data.remove_suffix(stamp_digits);
    }
    return id && code && is_valid(frame) && parse_hex_bytes(data, frame.bytes()) ? std::optional(frame)
                                                                                 : std::nullopt;
}

std::optional<std::string> slcan_bit_rate_command(double bit_rate) {
    // S7 is 750 kbit/s on some adapters and 800 on others.
    constexpr std::array rates{10e3, 20e3, 50e3, 100e3, 125e3, 250e3, 500e3, 750e3, 1000e3};
    const auto* found = std::ranges::find(rates, bit_rate == 800e3 ? 750e3 : bit_rate);
    return found == rates.end() ? std::nullopt : std::optional('S' + std::to_string(found - rates.begin()));
}

SlcanAnswer slcan_answer(std::string_view command) noexcept {
    if (command == "O" || command == "L" || command == "C") {
        return {.open = command != "C"};
    }
    if (command == "V" || command == "N" || command == "F") {
        return {command == "V" ? "V0101\r" : command == "N" ? "N0001\r" : "F00\r"};
    }
    // Rates, time stamps and filters change nothing here.
    return command.find_first_of("SsYZMm") == 0 ? SlcanAnswer{} : SlcanAnswer{.reply = "\a", .refused = true};
}

std::optional<std::string_view> SlcanLines::feed(char byte) noexcept {
    if (byte == refusal) {
        return "\a";
    }
    if (byte == '\r' || (byte == '\n' && size_ > 0)) {
        return std::string_view(line_.data(), std::exchange(size_, 0));
    }
    if (byte != '\n' && size_ < line_.size()) {
        line_[size_++] = byte;
    }
    return std::nullopt;
}

} // namespace driveloop
