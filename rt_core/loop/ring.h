#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <vector>

namespace driveloop {

/// A queue from one thread to one other. Neither waits; when it is full the newest item is lost and counted.
template <typename T>
class Ring {
public:
    /// Every slot starts as a copy of `blank`, which sizes any buffers inside it.
    explicit Ring(std::size_t capacity, const T& blank = T{}) : slots_(capacity, blank) {}

    /// The slot to fill before push(), or null if the ring is full.
    T* claim() noexcept {
        if (full()) {
            lost_.fetch_add(1, std::memory_order_relaxed);
            return nullptr;
        }
        return &slots_[pushed_.load(std::memory_order_relaxed) % slots_.size()];
    }
    void push() noexcept { pushed_.fetch_add(1, std::memory_order_release); }
    /// Claims, fills and pushes. Gives false if the ring is full.
    bool put(const T& item) noexcept {
        T* slot = claim();
        if (slot != nullptr) {
            *slot = item;
            push();
        }
        return slot != nullptr;
    }

    /// The oldest item, valid until pop(), or null if the ring is empty.
    [[nodiscard]] const T* front() const noexcept {
        const std::uint64_t popped = popped_.load(std::memory_order_relaxed);
        return popped == pushed_.load(std::memory_order_acquire) ? nullptr : &slots_[popped % slots_.size()];
    }
    void pop() noexcept { popped_.fetch_add(1, std::memory_order_release); }

    /// The slots that are free, as the pushing thread sees it.
    [[nodiscard]] std::size_t room() const noexcept {
        return slots_.size() -
               (pushed_.load(std::memory_order_relaxed) - popped_.load(std::memory_order_acquire));
    }
    [[nodiscard]] bool full() const noexcept { return room() == 0; }
    [[nodiscard]] std::uint64_t lost() const noexcept { return lost_.load(std::memory_order_relaxed); }

private:
    std::vector<T> slots_;
    std::atomic<std::uint64_t> pushed_{0};
    std::atomic<std::uint64_t> popped_{0};
    std::atomic<std::uint64_t> lost_{0};
};

} // namespace driveloop
