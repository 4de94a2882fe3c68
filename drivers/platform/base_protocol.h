#pragma once

#include "drivers/platform/base_settings.h"
#include "drivers/platform/platform_state.h"
#include "rt_core/motion/geometry.h"

#include <memory>
#include <span>
#include <string>

namespace driveloop {

/// What the host wants of a base. One that the host lifts is only ever told to rest or to follow.
enum class BaseOrder : std::uint8_t {
    greet,  ///< nothing is known of the base: ask for a reply in a way that cannot jolt it
    rest,   ///< stay as you are, and go on replying
    engage, ///< rise to the pose given
    follow,
    park,
    reset, ///< clear a fault
};

enum class BaseActivity : std::uint8_t { starting, down, rising, engaged, lowering, faulted };

/// What a base last said. One with no states of its own is always `engaged`.
struct BaseReport {
    BaseActivity activity = BaseActivity::engaged;
    bool emergency_stop = false;
    std::uint32_t state = 0;               ///< in the base's own numbers
    std::array<std::uint32_t, 3> faults{}; ///< its fault words
    Pose pose{};                           ///< ISO axes, from neutral
};

struct BaseCounts {
    std::uint64_t sent = 0;
    std::uint64_t unsent = 0; ///< packets that the link could not take
    std::uint64_t replies = 0;
    std::uint64_t malformed = 0;
    std::uint64_t late = 0; ///< behind a reply that was already taken
    std::uint64_t foreign = 0;
    std::uint64_t missed_steps = 0; ///< packets that the host was too late to send
};

struct BaseAbilities {
    bool lifts_itself = false; ///< it rises and parks on a command word
    bool replies = false;
    bool reports_pose = false;
};

/// The bytes of one kind of base, and nothing of when to send them. Only explain() allocates.
class BaseProtocol {
public:
    BaseProtocol() = default;
    BaseProtocol(const BaseProtocol&) = delete;
    BaseProtocol& operator=(const BaseProtocol&) = delete;
    BaseProtocol(BaseProtocol&&) = delete;
    BaseProtocol& operator=(BaseProtocol&&) = delete;
    virtual ~BaseProtocol() = default;

    [[nodiscard]] virtual BaseAbilities abilities() const noexcept = 0;
    /// The next packet, which may be empty. It is valid until the next call.
    virtual std::span<const std::uint8_t> pack(BaseOrder order, const Pose& pose,
                                               PlatformMode mode) noexcept = 0;
    /// Takes a datagram, or any piece of a serial stream, and counts what it held. Gives whether it renewed
    /// the report, which a bad reply never touches.
    virtual bool unpack(std::span<const std::uint8_t> /*bytes*/, BaseReport& /*report*/,
                        BaseCounts& /*counts*/) noexcept {
        return false;
    }
    /// After a silence, in which the base may have been switched off and on.
    virtual void forget() noexcept {}
    /// The base's own state and faults in plain words; empty if it has none to give.
    [[nodiscard]] virtual std::string explain(const BaseReport& /*report*/) const { return {}; }
};

/// Throws BadInput if the base cannot drive this rig's legs, or a user's packet names an unknown signal.
std::unique_ptr<BaseProtocol> make_protocol(const BaseSettings& settings, const GeometrySettings& rig);

std::unique_ptr<BaseProtocol> make_moog_2000e(const BaseSettings& settings);
std::unique_ptr<BaseProtocol> make_moog_mbe(const BaseSettings& settings);
std::unique_ptr<BaseProtocol> make_thanos(const BaseSettings& settings, const GeometrySettings& rig);
std::unique_ptr<BaseProtocol> make_smc3(const BaseSettings& settings, const GeometrySettings& rig);
std::unique_ptr<BaseProtocol> make_packet_base(const BaseSettings& settings, const GeometrySettings& rig);

} // namespace driveloop
