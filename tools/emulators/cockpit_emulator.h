#pragma once

#include "io/udp/link_client.h"
#include "rt_core/signals/port.h"

#include <atomic>

namespace driveloop {

/// A script for the emulated cockpit. Its port sees time from the moment of arming.
struct CockpitScript {
    std::unique_ptr<Port> port;
    std::vector<SignalId> inputs;  ///< those that it sets
    std::vector<SignalId> watched; ///< the signals that it reads
};

/// A cockpit in software. Call connect(), arm() and drive() in turn; it says goodbye as it is destroyed.
/// Each throws, with a message for the user, if it cannot go on.
class CockpitEmulator {
public:
    enum class Ending : std::uint8_t { script_done, run_ended, stopped };

    /// `rate` is in Hz, and `patience` is the longest wait for the simulator, in s.
    CockpitEmulator(const Endpoint& simulator, double rate, double patience, const std::atomic<bool>& stop);
    CockpitEmulator(const CockpitEmulator&) = delete;
    CockpitEmulator& operator=(const CockpitEmulator&) = delete;
    CockpitEmulator(CockpitEmulator&&) = delete;
    CockpitEmulator& operator=(CockpitEmulator&&) = delete;
    ~CockpitEmulator();

    /// Waits for the simulator and fetches its signal table. This and arm() give false on an early ending().
    bool connect();
    bool arm(CockpitScript script);
    void drive();

    [[nodiscard]] const SignalTable& table() const noexcept { return table_; }
    [[nodiscard]] bool lockstep() const noexcept { return lockstep_; }
    [[nodiscard]] Ending ending() const noexcept { return ending_.value_or(Ending::script_done); }
    [[nodiscard]] double time_driven() const noexcept { return tick_.time; } ///< s of simulated time

private:
    void take_page(const SignalPage& page);
    [[nodiscard]] Inputs script_inputs() const;
    void exchange(Inputs inputs);
    void listen(std::int64_t until, std::uint64_t sequence);
    void take_outputs(const Outputs& outputs);
    bool goes_on();
    [[nodiscard]] Fault fault() const;

    LinkClient link_;
    std::int64_t period_ns_;
    std::int64_t patience_ns_;
    const std::atomic<bool>* stop_;

    SignalTable table_;
    bool lockstep_ = false;
    CockpitScript script_;
    Subscribe subscription_;
    std::vector<double> inputs_;
    std::vector<double> signals_;
    Tick tick_;

    double simulated_time_ = 0;
    std::uint64_t applied_ = 0; ///< the last of our inputs that the simulator has applied
    std::int64_t heard_ns_ = 0;
    std::int64_t send_due_ns_ = 0;
    std::string refusal_; ///< the last temporary one
    std::optional<Ending> ending_;
};

} // namespace driveloop
