#include "rt_core/math/curve.h"

#include <stdexcept>

namespace driveloop {

Breakpoints::Breakpoints(std::vector<double> points) : points_(std::move(points)) {
    if (points_.size() < 2 || std::ranges::adjacent_find(points_, std::greater_equal{}) != points_.end()) {
        throw std::invalid_argument("a table needs two or more strictly rising breakpoints");
    }
    const std::size_t intervals = points_.size() - 1;
    const std::size_t cells = 8 * intervals;
    cells_per_unit_ = static_cast<double>(cells) / (points_.back() - points_.front());
    for (std::size_t i = 0; i < intervals; ++i) {
        inverse_gaps_.push_back(1 / (points_[i + 1] - points_[i]));
        first_in_cell_.resize(std::max(first_in_cell_.size(), cell_of(points_[i + 1]) + 1), i);
    }
}

} // namespace driveloop
