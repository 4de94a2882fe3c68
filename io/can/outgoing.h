#pragma once

#include "io/can/composer.h"
#include "io/can/tie.h"

#include <span>
#include <vector>

namespace driveloop {

/// A message that the bench sends. Only its constructor allocates.
class Outgoing {
public:
    /// The settings must outlive it. It adds what is wrong with the ties to `problems`.
    Outgoing(const SentMessage& settings, const BusPlant& plant, Problems& problems);

    [[nodiscard]] const SentMessage& settings() const noexcept { return *settings_; }
    /// For values that do not come from ties, before compose().
    [[nodiscard]] Composer& composer() noexcept { return composer_; }

    /// Whether it is time to send it, which is then taken as done. One without a period goes when a value
    /// changes.
    bool take_turn(double time, std::span<const double> signals) noexcept;
    /// The next page, with its counter and checksum. The bytes last until the next call.
    std::span<const std::uint8_t> compose(std::span<const double> signals) noexcept;

    [[nodiscard]] std::uint64_t saturated() const noexcept { return saturated_; }
    /// The last tied signal that was out of range, if any was.
    [[nodiscard]] const CanSignal* last_saturated() const noexcept { return last_saturated_; }

private:
    /// The values of multiplexers that bring some of the tied signals into the message.
    using Page = std::vector<std::pair<std::size_t, std::uint64_t>>;

    void plan_pages();

    const SentMessage* settings_;
    Composer composer_;
    std::vector<Tie> ties_;
    std::vector<std::uint64_t> last_bits_; ///< of each tie
    std::vector<Page> pages_;
    std::uint64_t turns_ = 0;
    std::uint64_t composed_ = 0;
    std::size_t pages_owed_ = 0; ///< since the last change
    std::uint64_t saturated_ = 0;
    const CanSignal* last_saturated_ = nullptr;
};

} // namespace driveloop
