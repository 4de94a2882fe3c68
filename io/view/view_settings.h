#pragma once

#include "io/text/problems.h"
#include "io/udp/udp_socket.h"

#include <vector>

namespace driveloop {

/// How a rig serves its views.
struct ViewSettings {
    std::optional<Endpoint> listen; ///< for views that are started apart; port 0 takes any that is free
    std::vector<IpAddress> allow;   ///< the hosts that are served. Empty means this one only.
    bool drive = false;             ///< whether those views may drive
    double silence = 2;             ///< s without a word from the view that drives, which is a fault
    Origin origin;                  ///< where `listen` was named
};

} // namespace driveloop
