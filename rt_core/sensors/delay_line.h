#pragma once

#include <cstddef>
#include <vector>

namespace driveloop {

/// Gives each value back a whole number of ticks later. Until then it gives the first one.
class DelayLine {
public:
    DelayLine() = default;
    explicit DelayLine(std::size_t ticks) : past_(ticks) {}

    double pass(double value) noexcept {
        if (past_.empty()) {
            return value;
        }
        const double oldest = past_[full_ ? next_ : 0];
        const bool first = !full_ && next_ == 0;
        past_[next_] = value;
        if (++next_ == past_.size()) {
            next_ = 0;
            full_ = true;
        }
        return first ? value : oldest;
    }

private:
    std::vector<double> past_;
    std::size_t next_ = 0;
    bool full_ = false;
};

} // namespace driveloop
