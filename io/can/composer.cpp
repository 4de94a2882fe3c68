#include "io/can/composer.h"

#include <algorithm>
#include <numeric>

namespace driveloop {
namespace {

int depth_of(const CanMessage& message, std::size_t signal) {
    const std::optional<std::size_t>& multiplexer = message.signals[signal].multiplexer;
    return multiplexer ? 1 + depth_of(message, *multiplexer) : 0;
}

} // namespace

Composer::Composer(const CanMessage& message)
    : message_(&message), order_(message.signals.size()), bits_(message.signals.size()),
      bytes_(message.size) {
    std::iota(order_.begin(), order_.end(), 0);
    std::ranges::stable_sort(order_, {}, [&](std::size_t signal) { return depth_of(message, signal); });
}

void Composer::clear() noexcept {
    std::ranges::fill(bits_, std::nullopt);
}

bool Composer::set(std::size_t signal, double value) noexcept {
    const EncodedSignal encoded = encode_signal(message_->signals[signal], value);
    bits_[signal] = encoded.bits;
    return !encoded.saturated;
}

std::span<std::uint8_t> Composer::compose() noexcept {
    std::ranges::fill(bytes_, message_->j1939 ? 0xFF : 0);
    // Where signals overlap, a start value must not cover one that was set, so those are written again.
    for (const bool with_start_values : {true, false}) {
        for (const std::size_t index : order_) {
            const CanSignal& signal = message_->signals[index];
            const auto bits = bits_[index] || !with_start_values ? bits_[index] : signal.start_bits;
            if (bits && is_present(*message_, signal, bytes_)) {
                write_bits(bytes_, signal.field, *bits);
            }
        }
    }
    return bytes_;
}

} // namespace driveloop
