#include "drivers/can/bus_link.h"

#include "rt_core/loop/host_clock.h"

#include <algorithm>
#include <cmath>

namespace driveloop {
namespace {

constexpr std::size_t queue_length = 8192; // a second of a full bus at 1 Mbit/s

} // namespace

BusLink::BusLink(const BusRig& rig)
    : inbox(queue_length), outbox(queue_length), rig_(&rig),
      transport_(open_transport(rig.transport, rig.bus.bit_rate)) {}

const std::vector<CanFrame>& BusLink::send() {
    going_.clear();
    for (const CanFrame* frame = outbox.front(); frame != nullptr; frame = outbox.front()) {
        going_.push_back(*frame);
        outbox.pop();
    }
    transport_->send(going_);
    note_losses();
    return going_;
}

void BusLink::exchange() {
    send();
    transport_->receive(come_);
    for (const CanFrame& frame : come_) {
        inbox.put(frame);
    }
    come_.clear();
}

void BusLink::idle() {
    transport_->receive(come_);
    come_.clear();
}

bool BusLink::exchange_in_step() {
    const BusSettings& bus = rig_->bus;
    if (!bus.has_answers()) {
        exchange();
        return true;
    }
    for (const CanFrame& frame : send()) {
        for (const ReceivedMessage& answer : bus.received) {
            const CanMessage* question = answer.answers ? &bus.sent[*answer.answers].message : nullptr;
            if (question != nullptr && question->id == frame.id && question->extended == frame.extended &&
                !given_up_) {
                awaited_.push_back(&answer);
                give_up_at_ = monotonic_ns() + std::llround(rig_->transport.patience * ns_per_s);
            }
        }
    }
    if (awaited_.empty() && !given_up_) {
        return true;
    }
    transport_->receive(come_);
    auto next = come_.begin();
    for (; next != come_.end() && (given_up_ || !awaited_.empty()); ++next) {
        inbox.put(*next);
        const auto is_answer = [&](const ReceivedMessage& each) {
            return each.answers && each.matches(next->id, next->extended);
        };
        given_up_ = given_up_ && std::ranges::none_of(bus.received, is_answer);
        const auto answered =
            std::ranges::find_if(awaited_, [&](const ReceivedMessage* each) { return is_answer(*each); });
        if (answered != awaited_.end()) {
            awaited_.erase(answered);
        }
    }
    come_.erase(come_.begin(), next);
    if (!awaited_.empty() && (!transport_->connected() || monotonic_ns() > give_up_at_)) {
        awaited_.clear();
        given_up_ = true;
    }
    return awaited_.empty();
}

} // namespace driveloop
