#pragma once

#include "rt_core/signals/port.h"
#include "tools/view_host/view_channel.h"

#include <memory>

namespace driveloop {

class ViewHost;

/// Hands a run's signals to its views, and takes their keys. It writes no input until a key is pressed.
class ViewPort final : public Port {
public:
    static constexpr double frame_period = 0.01; ///< s

    /// Without `pedals`, another cockpit has those and the steering, and a view works only the switches.
    ViewPort(std::shared_ptr<ViewHost> host, const SignalTable& table, std::string title,
             std::string settings, bool pedals);
    /// Sends the last tick. Its signals must still be there.
    ~ViewPort() override;

    void read(Tick& tick) noexcept override;
    void write(const Tick& tick) noexcept override;
    /// Once the user has closed the run's own window.
    [[nodiscard]] bool finished() const noexcept override { return channel_->closed.load(); }

private:
    void post() noexcept;
    void drive(const ViewPedals& asked, Tick& tick, double elapsed) noexcept;

    std::shared_ptr<ViewHost> host_;
    std::shared_ptr<ViewChannel> channel_;
    std::vector<SignalId> viewed_;
    bool pedals_;
    SignalId throttle_, brake_, clutch_, auto_clutch_, steering_, speed_, lock_;

    ViewPedals moved_; ///< as far as feet and hands have followed the keys
    double rim_ = 0;   ///< rad
    bool clutch_by_foot_ = false;
    double time_ = 0;
    double posted_at_ = -frame_period;
    std::span<const double> signals_;
};

} // namespace driveloop
