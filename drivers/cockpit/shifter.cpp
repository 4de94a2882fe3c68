#include "drivers/cockpit/shifter.h"

#include <utility>

namespace driveloop {
namespace {

constexpr double clutch_pressed = 0.5;

} // namespace

std::optional<int> Shifter::update(const ShifterSwitches& switches, double clutch) noexcept {
    // A lever that is in another gate than in the last tick has been through neutral too.
    if (switches.gate == 0 || switches.gate != engaged_.gate) {
        engaged_ = switches;
    } else if (!has_clutch_ || clutch >= clutch_pressed) {
        engaged_.split = switches.split;
    }
    const auto position = static_cast<int>(engaged_.gate + engaged_.range);
    const int forward = has_splitter_ ? 2 * position - (engaged_.split == 0 ? 1 : 0) : position;
    const int gear = engaged_.gate > 0 ? forward : engaged_.gate < 0 ? -1 : 0;
    return std::exchange(gear_, gear) == gear ? std::nullopt : std::optional(gear);
}

} // namespace driveloop
