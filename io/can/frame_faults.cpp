#include "io/can/frame_faults.h"

#include "io/can/signal_codec.h"
#include "io/can/tie.h"

namespace driveloop {
namespace {

using Kind = FrameFaultSettings::Kind;

constexpr std::size_t most_delayed = 8192;
constexpr double rounding = 1e-9;

} // namespace

FrameFaults::FrameFaults(const std::vector<FrameFaultSettings>& settings, const BusPlant& plant) {
    for (const FrameFaultSettings& fault : settings) {
        faults_.push_back({&fault, plant_signal(*plant.table, fault.active, fault.origin)});
        delayed_.reserve(fault.kind == Kind::delay ? most_delayed : 0);
    }
}

void FrameFaults::release(const Tick& tick, FrameList& out) noexcept {
    const auto is_due = [&](const Delayed& each) { return each.due <= tick.time + rounding; };
    for (const Delayed& each : delayed_) {
        if (is_due(each)) {
            out.add(each.frame);
        }
    }
    std::erase_if(delayed_, is_due);
}

bool FrameFaults::apply(Injected& fault, CanFrame& frame, double time) noexcept {
    const FrameFaultSettings& settings = *fault.settings;
    switch (settings.kind) {
    case Kind::lose:
        return false;
    case Kind::delay:
        if (delayed_.size() < delayed_.capacity()) {
            delayed_.push_back({time + settings.delay, frame});
        } else {
            ++lost_;
        }
        return false;
    case Kind::corrupt:
        if (settings.byte < frame.bytes().size()) {
            frame.data[settings.byte] ^= settings.mask;
        }
        break;
    case Kind::stall_counter:
        if (frame.bytes().size() >= settings.protection.least_size()) {
            settings.protection.seal(frame.id, frame.bytes(), fault.counter);
        }
        break;
    }
    return true;
}

void FrameFaults::pass(CanFrame frame, const Tick& tick, FrameList& out) noexcept {
    for (Injected& fault : faults_) {
        const FrameFaultSettings& settings = *fault.settings;
        if (((flagged_id(frame) ^ settings.id) & settings.id_mask) != 0) {
            continue;
        }
        const bool active = tick.signals[fault.active] != 0;
        fault.owed = active ? fault.owed + settings.share : 0;
        if (fault.owed + rounding < 1) {
            fault.counter = read_bits(frame.data, settings.protection.counter);
            continue;
        }
        fault.owed -= 1;
        ++faulted_;
        last_acted_ = tick.index;
        if (!apply(fault, frame, tick.time)) {
            return;
        }
    }
    out.add(frame);
}

} // namespace driveloop
