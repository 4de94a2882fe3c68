#include "io/udp/peer.h"

#include <algorithm>

namespace driveloop {

SequenceCheck::Order SequenceCheck::order_of(const Datagram& datagram) const {
    const Stamp& stamp = datagram.stamp;
    if (stamp.run != run_) {
        return std::ranges::count(former_runs_, stamp.run) > 0 ? Order::stale : Order::fresh;
    }
    const std::uint64_t last = std::holds_alternative<Inputs>(datagram.body) ? last_command_
                               : std::holds_alternative<Goodbye>(datagram.body)
                                   ? std::max(last_command_, last_request_)
                                   : last_request_;
    if (stamp.sequence == last) {
        return Order::repeated;
    }
    return stamp.sequence > last ? Order::fresh : Order::stale;
}

void SequenceCheck::accept(const Datagram& datagram) {
    if (datagram.stamp.run != run_) {
        std::ranges::rotate(former_runs_, former_runs_.end() - 1);
        former_runs_.front() = run_;
        run_ = datagram.stamp.run;
        last_command_ = 0;
        last_request_ = 0;
    }
    // A goodbye outdates both kinds.
    const bool is_command = std::holds_alternative<Inputs>(datagram.body);
    if (is_command || std::holds_alternative<Goodbye>(datagram.body)) {
        last_command_ = datagram.stamp.sequence;
    }
    if (!is_command) {
        last_request_ = datagram.stamp.sequence;
    }
}

} // namespace driveloop
