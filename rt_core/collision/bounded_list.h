#pragma once

#include <algorithm>
#include <cstddef>
#include <vector>

namespace driveloop {

/// A list whose room is reserved once. A copy has the same room, and costs only what is in use.
template <typename Item>
class BoundedList {
public:
    BoundedList() = default;
    explicit BoundedList(std::size_t room) : items_(room) {}
    BoundedList(const BoundedList&) = default;
    BoundedList& operator=(const BoundedList& other) {
        if (this != &other) {
            items_.resize(other.items_.size());
            std::ranges::copy(other, items_.begin());
            size_ = other.size_;
        }
        return *this;
    }
    BoundedList(BoundedList&&) noexcept = default;
    BoundedList& operator=(BoundedList&&) noexcept = default;
    ~BoundedList() = default;

    /// False if it is full.
    bool add(const Item& item) noexcept {
        if (full()) {
            return false;
        }
        items_[size_++] = item;
        return true;
    }
    /// Takes the next place, as its last user left it. The list must not be full.
    Item& extend() noexcept { return items_[size_++]; }
    void shorten(std::size_t size) noexcept { size_ = std::min(size_, size); }
    void clear() noexcept { size_ = 0; }
    template <typename Condition>
    void remove_if(Condition condition) noexcept {
        size_ = static_cast<std::size_t>(std::remove_if(begin(), end(), condition) - begin());
    }

    [[nodiscard]] bool full() const noexcept { return size_ == items_.size(); }
    [[nodiscard]] bool empty() const noexcept { return size_ == 0; }
    [[nodiscard]] std::size_t size() const noexcept { return size_; }
    Item& operator[](std::size_t index) noexcept { return items_[index]; }
    const Item& operator[](std::size_t index) const noexcept { return items_[index]; }
    [[nodiscard]] Item* begin() noexcept { return items_.data(); }
    [[nodiscard]] Item* end() noexcept { return items_.data() + size_; }
    [[nodiscard]] const Item* begin() const noexcept { return items_.data(); }
    [[nodiscard]] const Item* end() const noexcept { return items_.data() + size_; }

private:
    std::vector<Item> items_;
    std::size_t size_ = 0;
};

} // namespace driveloop
