#include "io/can/outgoing.h"

#include <algorithm>
#include <utility>

namespace driveloop {

Outgoing::Outgoing(const SentMessage& settings, const BusPlant& plant, Problems& problems)
    : settings_(&settings), composer_(settings.message) {
    for (const TieSettings& tie : settings.ties) {
        try {
            if (!tie.plant.empty()) {
                ties_.push_back(make_tie(tie, plant, false));
            }
        } catch (const BadInput& error) {
            problems.add(error);
        }
    }
    last_bits_.resize(ties_.size());
    plan_pages();
    pages_owed_ = pages_.size();
}

void Outgoing::plan_pages() {
    const std::vector<CanSignal>& signals = settings_->message.signals;
    for (const TieSettings& tie : settings_->ties) {
        Page page;
        for (const CanSignal* signal = &signals[tie.signal]; signal->multiplexer;
             signal = &signals[*signal->multiplexer]) {
            const bool tied =
                std::ranges::count(settings_->ties, *signal->multiplexer, &TieSettings::signal) > 0;
            if (!tied && !signal->selected_by.empty()) {
                page.emplace_back(*signal->multiplexer, signal->selected_by.front().first);
            }
        }
        if (!page.empty() && std::ranges::count(pages_, page) == 0) {
            pages_.push_back(page);
        }
    }
    pages_.resize(std::max<std::size_t>(pages_.size(), 1));
}

bool Outgoing::take_turn(double time, std::span<const double> signals) noexcept {
    constexpr double rounding = 1e-9; // s
    const CanMessage& message = settings_->message;
    if (time + rounding < message.start_delay + (static_cast<double>(turns_) * message.period)) {
        return false;
    }
    if (message.period > 0) {
        ++turns_;
        return true;
    }
    for (std::size_t i = 0; i < ties_.size(); ++i) {
        const Tie& tie = ties_[i];
        const std::uint64_t bits =
            encode_signal(message.signals[tie.signal], tie.to_bus(signals[tie.plant])).bits;
        pages_owed_ = std::exchange(last_bits_[i], bits) != bits ? pages_.size() : pages_owed_;
    }
    return std::exchange(pages_owed_, pages_owed_ == 0 ? 0 : pages_owed_ - 1) > 0;
}

std::span<const std::uint8_t> Outgoing::compose(std::span<const double> signals) noexcept {
    for (const auto& [multiplexer, bits] : pages_[composed_ % pages_.size()]) {
        composer_.set_bits(multiplexer, bits);
    }
    for (const TieSettings& tie : settings_->ties) {
        if (tie.plant.empty()) {
            composer_.set_bits(tie.signal, tie.constant_bits);
        }
    }
    for (const Tie& tie : ties_) {
        if (!composer_.set(tie.signal, tie.to_bus(signals[tie.plant]))) {
            ++saturated_;
            last_saturated_ = &settings_->message.signals[tie.signal];
        }
    }
    const std::span<std::uint8_t> bytes = composer_.compose();
    settings_->protection.seal(settings_->message.id, bytes, composed_++);
    return bytes;
}

} // namespace driveloop
