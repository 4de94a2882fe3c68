#pragma once

#include <cstdint>
#include <functional>
#include <ostream>

namespace driveloop {

/// What a tick must never do.
struct Offences {
    std::uint64_t allocations = 0; ///< and frees; a throw allocates
    std::uint64_t locks = 0;
    std::uint64_t system_calls = 0; ///< all but those that cannot block
    long last_system_call = 0;      ///< its number

    bool operator==(const Offences&) const = default;
};

std::ostream& operator<<(std::ostream& out, const Offences& offences);

/// Runs `work`, and adds what the calling thread did meanwhile to `offences`. Other threads are free.
void guard(Offences& offences, const std::function<void()>& work);

/// Watching system calls takes Linux 5.11 or later on x86-64, and a build without sanitizers.
/// Allocations and locks are watched anywhere.
bool guard_sees_system_calls();

} // namespace driveloop
