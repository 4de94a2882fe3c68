#pragma once

#include <atomic>
#include <cstddef>
#include <functional>
#include <string>

namespace driveloop {

struct ParallelOptions {
    /// Threads; 0 takes one for each core that the process may use.
    unsigned jobs = 0;
    /// What the items are called, such as "runs". If given, and standard error is a terminal, a line there
    /// shows how many are done. It is wiped at the end.
    std::string progress;
    /// Once this is true no further item begins: &StopSignals::requested(), while a StopSignals lives.
    const std::atomic<bool>* stop = nullptr;
};

/// The cores that this process may run on, which a batch system or taskset may have narrowed.
unsigned usable_cores();

/// The value of a --jobs flag; 0 if it is empty. Throws BadInput.
unsigned parse_jobs(const std::string& text);

/// Calls `work` for each index below `count`, from several threads, beginning them in rising order. Gives the
/// number of items done, which are the first so many: less than `count` only after a stop.
///
/// After `work` throws, no further item begins. When those under way have ended, the exception of the lowest
/// index is thrown again, so the error does not depend on the number of threads.
std::size_t parallel_for(std::size_t count, const std::function<void(std::size_t)>& work,
                         const ParallelOptions& options = {});

} // namespace driveloop
