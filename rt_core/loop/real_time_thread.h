#pragma once

#include <sched.h>

#include <optional>
#include <string>
#include <vector>

namespace driveloop {

struct RealTimeSettings {
    int priority = 80; ///< under SCHED_FIFO, 1 to 99; 0 keeps the ordinary scheduler
    /// The processor to stay on. Without one, the last that the kernel isolates, or any if it isolates none.
    std::optional<int> cpu;
    bool lock_memory = true;
};

/// One thing asked of the system, and its answer.
struct HostRequest {
    std::string name;    ///< priority, affinity, memory_lock or timer_slack
    std::string what;    ///< in words, such as "SCHED_FIFO priority 80"
    std::string refusal; ///< the system's reason; empty if it was granted
    std::string remedy;  ///< how to grant it

    [[nodiscard]] bool granted() const noexcept { return refusal.empty(); }
};

/// Makes the calling thread as prompt as the system allows, for as long as it lives. A refusal is noted and
/// is no error. Make it after buffers and other threads, which it locks in and which would inherit from it.
class RealTimeThread {
public:
    explicit RealTimeThread(const RealTimeSettings& settings);
    RealTimeThread(const RealTimeThread&) = delete;
    RealTimeThread& operator=(const RealTimeThread&) = delete;
    RealTimeThread(RealTimeThread&&) = delete;
    RealTimeThread& operator=(RealTimeThread&&) = delete;
    ~RealTimeThread();

    [[nodiscard]] const std::vector<HostRequest>& requests() const noexcept { return requests_; }

private:
    /// Takes the result of a call that sets errno.
    void note(int result, const char* name, std::string what, std::string remedy);
    void lock_memory();
    void stay_on(int cpu);
    void raise_priority(int priority);

    std::vector<HostRequest> requests_;
    int old_policy_;
    sched_param old_priority_{};
    cpu_set_t old_cpus_{};
    int old_timer_slack_;
};

/// For a thread that carries the loop's inputs or outputs: asks for SCHED_FIFO just below the loop's
/// priority, so that ordinary work cannot hold it up and it cannot hold up the loop. The system grants it
/// whenever it grants the loop's own request, so a refusal needs no second report.
void serve_loop_of_priority(int priority) noexcept;

/// The processors that the kernel keeps other work off, as it lists them ("2-3,6"); empty if none.
std::string isolated_cpus();

} // namespace driveloop
