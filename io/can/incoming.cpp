#include "io/can/incoming.h"

#include "io/can/signal_codec.h"

#include <algorithm>
#include <cmath>

namespace driveloop {

bool is_sound(const Protection& protection, CounterWatch& counter, std::uint32_t id,
              std::span<const std::uint8_t> bytes, BusCounts& counts) noexcept {
    if (!protection.checksum_holds(id, bytes)) {
        ++counts.bad_checksum;
        return false;
    }
    const std::uint64_t moved = counter.advance(protection, bytes);
    counts.stalled_counter += moved == 0 ? 1 : 0;
    counts.missing += moved == 0 ? 0 : moved - 1;
    return moved > 0;
}

Incoming::Incoming(const ReceivedMessage& settings, const BusSettings& bus, const BusPlant& plant,
                   Problems& problems)
    : settings_(&settings), table_(plant.table),
      first_timeout_(std::max(bus.first_timeout, settings.timeout)),
      age_(plant.table->id(bus.prefix() + settings.message.name + ".age")),
      // J1939 messages have grown over the years, and a node may send an older, shorter one.
      least_size_(settings.message.j1939 ? settings.protection.least_size() : settings.message.size) {
    std::vector<TieSettings> ties = settings.ties;
    for (const std::size_t index : settings.watched) {
        const CanSignal& signal = settings.message.signals[index];
        ties.push_back({.signal = index,
                        .plant = bus.prefix() + settings.message.name + '.' + signal.name,
                        .unit = signal.unit});
    }
    for (const TieSettings& tie : ties) {
        try {
            ties_.push_back(make_tie(tie, plant, true));
        } catch (const BadInput& error) {
            problems.add(error);
        }
    }
}

void Incoming::take(std::uint32_t id, std::span<const std::uint8_t> bytes, Tick& tick,
                    BusCounts& counts) noexcept {
    if (bytes.size() < least_size_) {
        ++counts.too_short;
        return;
    }
    if (!is_sound(settings_->protection, counter_, id, bytes, counts)) {
        return;
    }
    last_heard_ = tick.time;
    silent_ = false;
    for (const Tie& tie : ties_) {
        const CanSignal& signal = settings_->message.signals[tie.signal];
        if (!is_present(settings_->message, signal, bytes)) {
            continue;
        }
        const std::uint64_t bits = read_bits(bytes, signal.field);
        const double value = tie.to_plant(decode_signal(signal, bits));
        const SignalInfo& input = (*table_)[tie.plant];
        const bool usable = is_available(signal, bits) && std::isfinite(value);
        tick.inputs[tie.plant] = usable ? std::clamp(value, input.low, input.high) : tie.fallback;
        constexpr double rounding = 1e-9;
        counts.saturated += usable && std::abs(tick.inputs[tie.plant] - value) > rounding ? 1 : 0;
    }
}

bool Incoming::check_age(Tick& tick) noexcept {
    constexpr double rounding = 1e-9; // s
    const double age = tick.time - last_heard_.value_or(0);
    tick.inputs[age_] = age;
    if (silent_ || settings_->timeout == 0 ||
        age <= (last_heard_ ? settings_->timeout : first_timeout_) + rounding) {
        return false;
    }
    silent_ = true;
    for (const Tie& tie : ties_) {
        tick.inputs[tie.plant] = tie.fallback;
    }
    return true;
}

} // namespace driveloop
