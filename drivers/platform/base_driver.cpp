#include "drivers/platform/base_driver.h"

#include <fmt/core.h>

namespace driveloop {

BaseDriver::BaseDriver(const BaseSettings& settings, const GeometrySettings& rig)
    : protocol_(make_protocol(settings, rig)), abilities_(protocol_->abilities()),
      sequencer_(settings, rig, abilities_), timeout_(settings.timeout), hitch_(0.05 + 1 / settings.rate),
      keep_quiet_(abilities_.reports_pose ? settings.quiet_time : 0) {}

void BaseDriver::wake(double elapsed) noexcept {
    BaseNews& news = status_.base;
    keep_quiet_ -= elapsed;
    silence_ += elapsed;
    news.fresh = false;
    news.held_up = elapsed > timeout_;
    news.hitched = elapsed > hitch_;
    if (news.held_up) {
        silence_ = 0;
        news.contact = news.contact == BaseContact::good ? BaseContact::awaited : news.contact;
        protocol_->forget();
    }
}

void BaseDriver::receive(std::span<const std::uint8_t> bytes) noexcept {
    BaseNews& news = status_.base;
    if (news.held_up) {
        ++status_.counts.late; // it has lain in a queue for nobody knows how long
    } else if (protocol_->unpack(bytes, news.report, status_.counts)) {
        news.fresh = ever_heard_ = true;
        news.contact = BaseContact::good;
        silence_ = 0;
    }
}

std::span<const std::uint8_t> BaseDriver::step(const PlatformRequest& request) noexcept {
    BaseNews& news = status_.base;
    if (silence_ > timeout_ && ever_heard_ && news.contact != BaseContact::lost) {
        news.contact = BaseContact::lost;
        protocol_->forget();
    }
    sequencer_.step(request, news);
    status_.mode = sequencer_.mode();
    status_.fault = sequencer_.fault();
    status_.first_fault = status_.first_fault == PlatformFault::none ? status_.fault : status_.first_fault;
    status_.sent = sequencer_.pose();
    status_.limited = sequencer_.limited();
    status_.lowered = sequencer_.lowered();
    status_.idle = sequencer_.idle();
    status_.attentive = sequencer_.attentive();
    status_.ever_raised = status_.ever_raised || status_.mode == PlatformMode::rising;
    status_.left = request.leaving && status_.idle;
    if (keep_quiet_ > 0) {
        return {};
    }
    return protocol_->pack(sequencer_.order(), status_.sent, status_.mode);
}

void BaseDriver::note_link(bool works) noexcept {
    if (works && !abilities_.replies) {
        ever_heard_ = true;
        status_.base.contact = BaseContact::good;
        silence_ = 0;
    }
}

std::string BaseDriver::explain(const PlatformStatus& status) const {
    std::string text(name_of(status.mode));
    if (status.fault != PlatformFault::none) {
        text += fmt::format(": {}", describe(status.fault));
    }
    if (const std::string own = protocol_->explain(status.base.report); !own.empty()) {
        text += fmt::format(" (the base says: {})", own);
    }
    return text;
}

} // namespace driveloop
