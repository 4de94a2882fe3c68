#pragma once

#include "rt_core/signals/port.h"
#include "rt_core/signals/signal_table.h"

#include <cstdint>
#include <optional>
#include <vector>

namespace driveloop {

/// One failure, from when it latched. Times are in s of simulated time.
struct FaultSpell {
    Fault fault = Fault::none;
    double time = 0;
    std::optional<double> cleared; ///< by re-arming, or by another fault taking its place
};

struct DriveSummary {
    double distance = 0;    ///< m
    double final_speed = 0; ///< m/s
    double top_speed = 0;   ///< m/s
    std::uint64_t solver_capped = 0;
    std::uint64_t tyres_out_of_range = 0; ///< steps, of the wheel with the most
    bool ever_armed = false;
    bool ever_throttled = false;
    bool ever_in_gear = false; ///< the selector was in drive or reverse
    bool steered_far_past_lock = false;
    std::vector<FaultSpell> faults;
    std::uint64_t unlisted_faults = 0; ///< those that came after the list was full
};

/// Keeps what the closing report says of the drive.
class DriveLog final : public Port {
public:
    explicit DriveLog(const SignalTable& table);

    void write(const Tick& tick) noexcept override;
    [[nodiscard]] const DriveSummary& summary() const noexcept { return summary_; }

private:
    void note_change(Fault fault, double time) noexcept;

    SignalId distance_, speed_, capped_, fault_, throttle_, selector_, steering_, lock_;
    std::vector<SignalId> tyre_counters_;
    Fault latched_ = Fault::none;
    DriveSummary summary_;
};

} // namespace driveloop
