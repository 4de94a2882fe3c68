#pragma once

#include "io/can/frame.h"

#include <optional>
#include <string>
#include <string_view>

// Lawicel's serial protocol: lines of ASCII, each ended by CR. FD frames begin with d or D, or with b or B if
// they switch the bit rate, as on the CANable 2.

namespace driveloop {

/// With its CR.
std::string slcan_line(const CanFrame& frame);
/// Takes a line without its CR. A time stamp after the data is passed over.
std::optional<CanFrame> slcan_frame(std::string_view line) noexcept;
/// Whether the line is meant as a frame, well formed or not.
bool is_slcan_frame(std::string_view line) noexcept;
/// The command that sets a bit rate, such as "S6"; nothing if there is none for it.
std::optional<std::string> slcan_bit_rate_command(double bit_rate);

/// What an adapter makes of a line that is no frame.
struct SlcanAnswer {
    std::string_view reply = "\r";
    std::optional<bool> open; ///< if it opens or closes the channel
    bool refused = false;
};
SlcanAnswer slcan_answer(std::string_view command) noexcept;

/// Cuts a stream into lines, however its bytes are split between reads.
class SlcanLines {
public:
    static constexpr char refusal = '\a';

    /// Gives the line that the byte ends, until the next call. A refusal is a line of its own.
    std::optional<std::string_view> feed(char byte) noexcept;

private:
    std::array<char, 160> line_{}; ///< longer than any frame, so one that overflows stays malformed
    std::size_t size_ = 0;
};

} // namespace driveloop
