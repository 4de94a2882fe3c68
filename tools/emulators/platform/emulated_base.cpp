#include "tools/emulators/platform/emulated_base.h"

#include <utility>

namespace driveloop {
namespace {

MechanismSettings as_asked(MechanismSettings mechanism, const EmulationSettings& emulation) {
    mechanism.watchdog = emulation.watchdog.value_or(mechanism.watchdog);
    mechanism.lag = emulation.lag;
    mechanism.lift_time = emulation.lift_time;
    return mechanism;
}

} // namespace

EmulatedBase::EmulatedBase(const MechanismSettings& mechanism, const EmulationSettings& emulation,
                           const GeometrySettings& rig)
    : mechanism_(as_asked(mechanism, emulation), rig), loss_(emulation.loss) {}

bool EmulatedBase::loses() {
    const bool lost = cable_out_ || std::bernoulli_distribution(loss_)(random_);
    counts_.lost += lost ? 1U : 0U;
    return lost;
}

int EmulatedBase::admit() {
    ++periods_;
    if (loses()) {
        return 0;
    }
    ++counts_.heard;
    mechanism_.feed_watchdog();
    return std::exchange(periods_, 0);
}

void EmulatedBase::reply(std::vector<std::uint8_t> packet) {
    if (!loses()) {
        replies_.push_back(std::move(packet));
    }
}

BasePackets EmulatedBase::take_replies() {
    return std::exchange(replies_, {});
}

std::unique_ptr<EmulatedBase> emulate_base(const BaseSettings& base, const EmulationSettings& emulation,
                                           const GeometrySettings& rig) {
    if (base.is_moog()) {
        return emulate_moog(base, emulation, rig);
    }
    return base.kind == BaseKind::packet ? emulate_home_built(base, emulation, rig)
                                         : emulate_controller(base, emulation, rig);
}

} // namespace driveloop
