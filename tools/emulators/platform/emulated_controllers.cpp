// Thanos and SMC3, which take each actuator's position over a serial port.

#include "tools/emulators/platform/emulated_base.h"

#include <algorithm>
#include <cmath>

namespace driveloop {
namespace {

class EmulatedController : public EmulatedBase {
public:
    EmulatedController(const BaseSettings& base, const EmulationSettings& emulation,
                       const GeometrySettings& rig)
        : EmulatedBase({.by_strokes = true,
                        .grain = scaled(1 / (base.actuators.top_count - base.actuators.bottom_count),
                                        {1, 1, 1, 1, 1, 1}),
                        .period = 1 / base.rate,
                        .watchdog = 1,
                        .power_up_time = 0},
                       emulation, rig),
          wiring_(base.actuators), legs_(rig.legs.size()) {}

    void hear(std::span<const std::uint8_t> bytes) final {
        pending_.append(bytes.begin(), bytes.end());
        std::size_t start = 0;
        for (const std::size_t size = packet_size(); pending_.size() - start >= size;) {
            const bool sound = take(std::string_view(pending_).substr(start, size));
            if (in_step_ && !sound) {
                count_malformed();
            }
            in_step_ = sound;
            start += sound ? size : 1;
        }
        pending_.erase(0, start);
    }

protected:
    [[nodiscard]] virtual std::size_t packet_size() const = 0;
    /// Gives false if the bytes are no packet.
    virtual bool take(std::string_view packet) = 0;

    static int number_at(std::string_view packet, std::size_t offset) {
        return 256 * static_cast<unsigned char>(packet[offset]) +
               static_cast<unsigned char>(packet[offset + 1]);
    }
    [[nodiscard]] std::size_t leg_count() const { return legs_; }
    [[nodiscard]] std::size_t output_of(std::size_t leg) const {
        return wiring_.outputs.empty() ? leg : wiring_.outputs.at(leg);
    }
    [[nodiscard]] double stroke_of(std::size_t leg, double count) const {
        return as_wired(leg, (count - wiring_.bottom_count) / (wiring_.top_count - wiring_.bottom_count));
    }
    [[nodiscard]] double count_of(std::size_t leg, double stroke) const {
        return std::lerp(wiring_.bottom_count, wiring_.top_count, as_wired(leg, stroke));
    }
    [[nodiscard]] const ActuatorSettings& wiring() const { return wiring_; }

private:
    [[nodiscard]] double as_wired(std::size_t leg, double stroke) const {
        return std::ranges::count(wiring_.reversed, leg) > 0 ? 1 - stroke : stroke;
    }

    ActuatorSettings wiring_;
    std::size_t legs_;
    std::string pending_;
    bool in_step_ = true;
};

class EmulatedThanos final : public EmulatedController {
public:
    using EmulatedController::EmulatedController;

private:
    [[nodiscard]] std::size_t packet_size() const override { return 20; }

    bool take(std::string_view frame) override {
        if (!frame.starts_with("\xFF\xFF") || !frame.ends_with("\x0A\x0D")) {
            return false;
        }
        Pose strokes{};
        for (std::size_t leg = 0; leg < leg_count(); ++leg) {
            strokes[leg] = stroke_of(leg, number_at(frame, 2 + 2 * output_of(leg)));
        }
        if (const int periods = admit(); periods > 0) {
            mechanism().command(strokes, periods);
        }
        return true;
    }
};

class EmulatedSmc3 final : public EmulatedController {
public:
    using EmulatedController::EmulatedController;

    void advance(double time) override {
        constexpr double monitor_interval = 0.015; // s
        EmulatedController::advance(time);
        since_monitor_ += time;
        if (monitored_ != 0 && since_monitor_ >= monitor_interval) {
            since_monitor_ = 0;
            report(monitored_);
        }
    }

private:
    [[nodiscard]] std::size_t packet_size() const override { return 5; }

    bool take(std::string_view packet) override {
        if (!packet.starts_with('[') || !packet.ends_with(']')) {
            return false;
        }
        if (packet[1] >= 'A' && packet[1] <= 'C') {
            set_target(packet[1], number_at(packet, 2));
        } else if (packet == "[ena]") {
            enabled_ = true;
        } else if (packet.starts_with("[rd")) {
            report(packet[3]);
        } else if (packet.starts_with("[mo") && packet[3] >= '0' && packet[3] <= '3') {
            monitored_ = packet[3] == '0' ? '\0' : static_cast<char>('A' + packet[3] - '1');
        } else if (packet == "[ver]") {
            reply({'[', 'v', 0, 70, ']'});
        } else {
            return packet == "[sav]";
        }
        return true;
    }

    [[nodiscard]] std::optional<std::size_t> leg_on(char motor) const {
        for (std::size_t leg = 0; leg < leg_count(); ++leg) {
            if (motor == static_cast<char>('A' + output_of(leg))) {
                return leg;
            }
        }
        return std::nullopt;
    }

    /// The targets take effect together, when the last leg's has come.
    void set_target(char motor, int count) {
        const auto leg = leg_on(motor);
        if (!leg) {
            return;
        }
        targets_[*leg] = stroke_of(*leg, count);
        if (*leg + 1 == leg_count()) {
            if (const int periods = admit(); periods > 0 && enabled_) {
                mechanism().command(targets_, periods);
            }
        }
    }

    void report(char motor) {
        const auto leg = leg_on(motor);
        const auto byte = [&](const Pose& strokes) {
            const double count = leg ? std::round(count_of(*leg, strokes[*leg])) : 512;
            return static_cast<std::uint8_t>(std::clamp(count, 0.0, 1023.0) / 4);
        };
        const std::uint8_t actual = byte(mechanism().position());
        const std::uint8_t target = byte(targets_);
        const bool target_first = wiring().target_first;
        reply({'[', static_cast<std::uint8_t>(motor), target_first ? target : actual,
               target_first ? actual : target, ']'});
    }

    Pose targets_ = mechanism().position();
    bool enabled_ = false;
    char monitored_ = 0;
    double since_monitor_ = 0;
};

} // namespace

std::unique_ptr<EmulatedBase> emulate_controller(const BaseSettings& base, const EmulationSettings& emulation,
                                                 const GeometrySettings& rig) {
    if (base.kind == BaseKind::thanos) {
        return std::make_unique<EmulatedThanos>(base, emulation, rig);
    }
    return std::make_unique<EmulatedSmc3>(base, emulation, rig);
}

} // namespace driveloop
