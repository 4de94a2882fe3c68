#pragma once

#include "io/can/candump.h"

#include <ostream>
#include <random>
#include <string>
#include <vector>

namespace driveloop {

inline std::ostream& operator<<(std::ostream& out, const CanFrame& frame) {
    return out << candump_text(frame);
}

/// From text such as "123#1122".
inline CanFrame frame_from(const std::string& text) {
    const TextFile file{"frame", "(0.0) can0 " + text + '\n'};
    return CandumpReader(file).next().value_or(CandumpEntry{}).frame;
}

/// Of every kind and length, and the same each time.
inline std::vector<CanFrame> random_frames(std::size_t count) {
    std::mt19937 random(1939);
    std::vector<CanFrame> frames(count);
    for (CanFrame& frame : frames) {
        frame.extended = random() % 2 == 0;
        frame.id = static_cast<std::uint32_t>(random()) &
                   (frame.extended ? greatest_extended_id : greatest_standard_id);
        frame.fd = random() % 4 == 0;
        frame.bit_rate_switch = frame.fd && random() % 2 == 0;
        frame.remote = !frame.fd && random() % 8 == 0;
        frame.size = fd_sizes.at(random() % (frame.fd ? 16 : 9));
        for (std::uint8_t& byte : frame.bytes()) {
            byte = static_cast<std::uint8_t>(random());
        }
    }
    return frames;
}

} // namespace driveloop
