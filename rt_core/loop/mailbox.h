#pragma once

#include <array>
#include <atomic>

namespace driveloop {

/// Hands the newest value from one thread to one other. Neither waits; an unread value is replaced.
///
/// A triple buffer: each side owns one slot and swaps it with the spare.
template <typename T>
class Mailbox {
public:
    /// Every slot starts as a copy of `blank`, which sizes any buffers inside it.
    explicit Mailbox(const T& blank = T{}) : slots_{blank, blank, blank} {}

    /// The writer's slot. It holds an old value: fill it whole, then post().
    T& draft() noexcept { return slots_[writing_]; }
    void post() noexcept {
        writing_ = spare_.exchange(writing_ | unread, std::memory_order_acq_rel) & ~unread;
    }

    /// Moves the newest posted value into latest(). Gives false if nothing was posted since the last call.
    bool collect() noexcept {
        if ((spare_.load(std::memory_order_relaxed) & unread) == 0) {
            return false;
        }
        reading_ = spare_.exchange(reading_, std::memory_order_acq_rel) & ~unread;
        return true;
    }
    [[nodiscard]] const T& latest() const noexcept { return slots_[reading_]; }

private:
    static constexpr unsigned unread = 4;

    std::array<T, 3> slots_;
    unsigned writing_ = 0;
    unsigned reading_ = 1;
    std::atomic<unsigned> spare_{2};
};

} // namespace driveloop
