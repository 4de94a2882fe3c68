#include "drivers/platform/feedback_watch.h"

#include <algorithm>
#include <cmath>

namespace driveloop {
namespace {

constexpr double least_stray_time = 0.1; // s
constexpr int least_strays = 3;
constexpr double still_tolerances = 0.2;

} // namespace

FeedbackWatch::FeedbackWatch(const BaseSettings& settings, const GeometrySettings& rig)
    : step_(1 / settings.rate), response_time_(settings.response_time) {
    for (std::size_t i = 0; i < tolerance_.size(); ++i) {
        // An axis that the mechanism has but may not use is judged as if it had a little travel.
        const double travel = std::max(rig.axes[i].high - rig.axes[i].low, 0.05);
        tolerance_[i] = rig.free[i] ? settings.stray * travel : unlimited;
    }
}

void FeedbackWatch::restart(const Pose& sent) noexcept {
    spans_.fill({sent, sent});
    strays_ = 0;
    strayed_for_ = 0;
}

void FeedbackWatch::update(const Pose& sent, const Pose* reported) noexcept {
    filled_for_ += step_;
    if (filled_for_ >= response_time_ / static_cast<double>(spans_.size() - 1)) {
        filled_for_ = 0;
        newest_ = (newest_ + 1) % spans_.size();
        spans_[newest_] = {sent, sent};
    }
    Span& span = spans_[newest_];
    for (std::size_t i = 0; i < sent.size(); ++i) {
        span.low[i] = std::min(span.low[i], sent[i]);
        span.high[i] = std::max(span.high[i], sent[i]);
    }
    if (reported != nullptr) {
        strays_ = was_sent_to(*reported) ? 0 : std::min(strays_ + 1, least_strays);
        if (!near(*reported, still_at_, still_tolerances)) {
            still_at_ = *reported;
            still_for_ = 0;
        }
    }
    strayed_for_ = strays_ > 0 ? strayed_for_ + step_ : 0;
    still_for_ += step_;
}

bool FeedbackWatch::strayed() const noexcept {
    return strays_ >= least_strays && strayed_for_ >= least_stray_time;
}

bool FeedbackWatch::near(const Pose& one, const Pose& other, double tolerances) const noexcept {
    for (std::size_t i = 0; i < one.size(); ++i) {
        if (std::abs(one[i] - other[i]) > tolerances * tolerance_[i]) {
            return false;
        }
    }
    return true;
}

bool FeedbackWatch::was_sent_to(const Pose& pose) const noexcept {
    Pose nearest{};
    for (std::size_t i = 0; i < pose.size(); ++i) {
        double low = unlimited;
        double high = -unlimited;
        for (const Span& span : spans_) {
            low = std::min(low, span.low[i]);
            high = std::max(high, span.high[i]);
        }
        nearest[i] = std::clamp(pose[i], low, high);
    }
    return near(pose, nearest);
}

} // namespace driveloop
