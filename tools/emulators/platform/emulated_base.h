#pragma once

#include "drivers/platform/base_settings.h"
#include "tools/emulators/platform/emulated_mechanism.h"

#include <memory>
#include <random>
#include <span>
#include <vector>

namespace driveloop {

struct EmulationSettings {
    std::optional<double> watchdog; ///< s; by default that of the base
    double lag = 0.1;               ///< s
    double lift_time = 3;           ///< s
    double loss = 0;                ///< share of the packets that are lost, each way
};

using BasePackets = std::vector<std::vector<std::uint8_t>>;

/// A base as its host meets it: bytes in and bytes out, with no clock and no link. The makers' protocols are
/// written out afresh from their byte tables, so that a slip in a driver is not repeated here.
class EmulatedBase {
public:
    EmulatedBase(const MechanismSettings& mechanism, const EmulationSettings& emulation,
                 const GeometrySettings& rig);
    EmulatedBase(const EmulatedBase&) = delete;
    EmulatedBase& operator=(const EmulatedBase&) = delete;
    EmulatedBase(EmulatedBase&&) = delete;
    EmulatedBase& operator=(EmulatedBase&&) = delete;
    virtual ~EmulatedBase() = default;

    /// A datagram, or any piece of a serial stream.
    virtual void hear(std::span<const std::uint8_t> bytes) = 0;
    virtual void advance(double time) { mechanism_.advance(time); }
    /// What it has sent since the last call.
    BasePackets take_replies();
    /// While the cable is out, every packet is lost.
    void pull_cable(bool out) { cable_out_ = out; }

    [[nodiscard]] EmulatedMechanism& mechanism() { return mechanism_; }

    struct Counts {
        std::uint64_t heard = 0;
        std::uint64_t lost = 0;
        std::uint64_t malformed = 0;
    };
    [[nodiscard]] const Counts& counts() const { return counts_; }

protected:
    /// For each sound command: 0 if it is to be lost, and otherwise the periods since the last that was not.
    int admit();
    void count_malformed() { ++counts_.malformed; }
    void reply(std::vector<std::uint8_t> packet);

private:
    bool loses();

    EmulatedMechanism mechanism_;
    double loss_;
    std::minstd_rand random_;
    bool cable_out_ = false;
    int periods_ = 0;
    Counts counts_;
    BasePackets replies_;
};

/// Throws BadInput.
std::unique_ptr<EmulatedBase> emulate_base(const BaseSettings& base, const EmulationSettings& emulation,
                                           const GeometrySettings& rig);

std::unique_ptr<EmulatedBase> emulate_moog(const BaseSettings& base, const EmulationSettings& emulation,
                                           const GeometrySettings& rig);
std::unique_ptr<EmulatedBase> emulate_controller(const BaseSettings& base, const EmulationSettings& emulation,
                                                 const GeometrySettings& rig);
std::unique_ptr<EmulatedBase> emulate_home_built(const BaseSettings& base, const EmulationSettings& emulation,
                                                 const GeometrySettings& rig);

} // namespace driveloop
