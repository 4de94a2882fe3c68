#pragma once

#include "io/can/frame.h"

#include <cstdint>
#include <span>
#include <vector>

namespace driveloop {

/// The frames of one tick. It never grows: one that does not fit is lost and counted.
class FrameList {
public:
    explicit FrameList(std::size_t capacity) { frames_.reserve(capacity); }

    void add(const CanFrame& frame) noexcept {
        if (frames_.size() < frames_.capacity()) {
            frames_.push_back(frame);
        } else {
            ++lost_;
        }
    }
    void clear() noexcept { frames_.clear(); }

    [[nodiscard]] std::span<const CanFrame> frames() const noexcept { return frames_; }
    [[nodiscard]] std::uint64_t lost() const noexcept { return lost_; }

private:
    std::vector<CanFrame> frames_;
    std::uint64_t lost_ = 0;
};

} // namespace driveloop
