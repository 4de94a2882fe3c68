#pragma once

#include "drivers/platform/base_driver.h"
#include "tools/commissioning/base_rig.h"
#include "tools/emulators/platform/emulated_base.h"

#include <gtest/gtest.h>

namespace driveloop {

/// A driver and an emulated base, joined directly, on a clock that the test turns.
class PlatformBench {
public:
    explicit PlatformBench(const std::string& name, const EmulationSettings& emulation = {},
                           const std::vector<std::string>& overrides = {})
        : rig(load_base_rig({.rig = name, .overrides = overrides})), period(1 / rig.base.rate),
          base(emulate_base(rig.base, emulation, rig.geometry())) {
        restart_driver();
    }

    void restart_driver() {
        driver = std::make_unique<BaseDriver>(rig.base, rig.geometry());
        request = {.supply = CueSupply::live};
        base->take_replies();
    }

    /// With the request as it stands.
    void exchange() {
        driver->wake(period + std::exchange(held_up_, 0));
        for (const auto& reply : base->take_replies()) {
            driver->receive(reply);
        }
        packet = driver->step(request);
        if (!packet.empty()) {
            base->hear(packet);
        }
        driver->note_link(!cable_out_);
        base->advance(period);
        time += period;
        request.engage = request.park = request.jumped = false;
    }

    /// With a cue that swings every axis through a fifth of its travel.
    void step() {
        for (std::size_t i = 0; i < request.cue.size(); ++i) {
            request.cue[i] =
                rig.geometry().axes[i].high / 5 * std::sin((1.5 + 0.2 * static_cast<double>(i)) * time);
        }
        exchange();
    }

    void run(double duration) {
        for (const double end = time + duration; time < end;) {
            step();
        }
    }

    template <typename Condition>
    [[nodiscard]] bool until(Condition holds, double patience = 30) {
        for (const double end = time + patience; time < end && !holds();) {
            step();
        }
        return holds();
    }
    [[nodiscard]] bool reaches(PlatformMode mode) {
        return until([&] { return status().mode == mode; });
    }

    [[nodiscard]] bool raise() {
        const bool attentive = until([&] { return status().attentive; });
        request.engage = true;
        return attentive && reaches(PlatformMode::running);
    }

    /// The host sends nothing for this long.
    void hold_up(double duration) {
        for (held_up_ = 0; held_up_ < duration;) {
            held_up_ += period;
            base->advance(period);
        }
    }

    void pull_cable(bool out) {
        cable_out_ = out;
        base->pull_cable(out);
    }

    /// How far the base moves in the next second, in its own channels.
    [[nodiscard]] double movement() {
        const Pose before = drive().position();
        double most = 0;
        for (const double end = time + 1; time < end;) {
            step();
            const Pose way = moved(drive().position(), -1, before);
            most = std::max(most, std::sqrt(dot(way, way)));
        }
        return most;
    }

    [[nodiscard]] const PlatformStatus& status() const { return driver->status(); }
    [[nodiscard]] std::string words() const { return driver->explain(status()); }
    [[nodiscard]] EmulatedMechanism& drive() const { return base->mechanism(); }

    BaseRig rig;
    double period;
    std::unique_ptr<EmulatedBase> base;
    std::unique_ptr<BaseDriver> driver;
    PlatformRequest request;
    std::span<const std::uint8_t> packet;
    double time = 0;

private:
    double held_up_ = 0;
    bool cable_out_ = false;
};

inline std::ostream& operator<<(std::ostream& out, PlatformMode mode) {
    return out << name_of(mode);
}
inline std::ostream& operator<<(std::ostream& out, PlatformFault fault) {
    return out << describe(fault);
}

} // namespace driveloop
