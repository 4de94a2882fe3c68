#include "drivers/platform/base_protocol.h"

namespace driveloop {

std::unique_ptr<BaseProtocol> make_protocol(const BaseSettings& settings, const GeometrySettings& rig) {
    if (settings.is_moog() && rig.legs.size() != most_legs) {
        throw BadInput(settings.origin, "a Moog base is a hexapod, and this rig is not",
                       "Describe its six legs, or choose another protocol.");
    }
    switch (settings.kind) {
    case BaseKind::moog_2000e:
        return make_moog_2000e(settings);
    case BaseKind::moog_mbe:
        return make_moog_mbe(settings);
    case BaseKind::thanos:
        return make_thanos(settings, rig);
    case BaseKind::smc3:
        return make_smc3(settings, rig);
    case BaseKind::packet:
        break;
    }
    return make_packet_base(settings, rig);
}

} // namespace driveloop
