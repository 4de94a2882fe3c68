#include "tools/emulators/ecu_emulator.h"

#include "rt_core/loop/host_clock.h"

#include <algorithm>
#include <cmath>

namespace driveloop {
namespace {

constexpr std::array<std::string_view, AbsLogic::wheels> wheel_names{"FrontLeft", "FrontRight", "RearLeft",
                                                                     "RearRight"};
constexpr int most_refused = 4;           // wheel speeds in a row, after which the unit lets go of the valves
constexpr double braking_pressure = 0.05; // bar
constexpr double kmh = 1 / 3.6;           // m/s

Protection protection_of(const CanMessage& message) {
    Protection protection = Protection::usual(Checksum::e2e_1, message.size);
    protection.data_id = static_cast<std::uint16_t>(message.id);
    return protection;
}

[[noreturn]] void refuse_database(std::string_view missing) {
    throw BadInput({"bench.dbc"}, "it has no " + std::string(missing),
                   "Restore the file that came with the program.");
}

std::size_t place_of(const CanMessage& message, std::string_view signal) {
    const auto place = message.find(signal);
    if (!place) {
        refuse_database(signal);
    }
    return *place;
}

const CanMessage* valves_of(const CanDatabase& database) {
    const CanMessage* valves = database.find("Valves");
    if (valves == nullptr) {
        refuse_database("Valves");
    }
    return valves;
}

} // namespace

EcuEmulator::EcuEmulator(const CanDatabase& database)
    : index_(database), valves_(valves_of(database)), composer_(*valves_) {}

CanFrame EcuEmulator::command_valves() {
    for (std::size_t w = 0; w < AbsLogic::wheels; ++w) {
        const std::string wheel(wheel_names.at(w));
        composer_.set(place_of(*valves_, "Inlet" + wheel), logic_.valves(w).inlet);
        composer_.set(place_of(*valves_, "Outlet" + wheel), logic_.valves(w).outlet);
    }
    for (const std::string_view signal : {"Active", "Pump"}) {
        composer_.set(place_of(*valves_, signal), logic_.active() ? 1 : 0);
    }
    service_.active_cycles += logic_.active() ? 1 : 0;
    CanFrame frame = frame_of(*valves_);
    std::ranges::copy(composer_.compose(), frame.data.begin());
    protection_of(*valves_).seal(frame.id, frame.bytes(), service_.cycles++);
    return frame;
}

std::optional<CanFrame> EcuEmulator::answer(const CanFrame& frame) {
    const CanMessage* message = index_.find(frame.id, frame.extended);
    if (message == nullptr || frame.bytes().size() < message->size) {
        return std::nullopt;
    }
    const auto value = [&](std::string_view name) {
        const CanSignal& signal = message->signals[place_of(*message, name)];
        return decode_signal(signal, read_bits(frame.data, signal.field));
    };
    const Protection protection = protection_of(*message);
    const bool sound = protection.checksum_holds(frame.id, frame.bytes());
    if (message->name != "WheelSpeeds") {
        service_.refused += sound ? 0 : 1;
        if (sound && message->name == "Motion") {
            readings_.acceleration = value("LongitudinalAcceleration");
        } else if (sound && message->name == "BrakePressures") {
            std::ranges::transform(wheel_names, readings_.pressures.begin(), value);
        } else if (sound && message->name == "Driver") {
            readings_.braking = value("DemandPressure") > braking_pressure;
        }
        return std::nullopt;
    }
    if (const std::uint64_t periods = sound ? speeds_counter_.advance(protection, frame.bytes()) : 0;
        periods > 0) {
        std::ranges::transform(wheel_names, readings_.speeds.begin(),
                               [&](std::string_view wheel) { return std::abs(value(wheel)) * kmh; });
        logic_.update(readings_, static_cast<double>(periods) * message->period);
        refused_in_a_row_ = 0;
    } else {
        ++service_.refused;
        logic_ = ++refused_in_a_row_ >= most_refused ? AbsLogic{} : logic_;
    }
    return command_valves();
}

EcuService EcuEmulator::serve(CanTransport& transport, double wait, const std::atomic<bool>& stop) {
    constexpr std::int64_t look = 20'000'000; // ns
    std::vector<CanFrame> frames;
    std::int64_t last_heard = monotonic_ns();
    while (!stop && to_seconds(monotonic_ns() - last_heard) < wait &&
           (service_.cycles == 0 || transport.connected())) {
        await_input(std::array{transport.descriptor()}, look);
        frames.clear();
        transport.receive(frames);
        for (const CanFrame& frame : frames) {
            if (const auto reply = answer(frame)) {
                transport.send({&*reply, 1});
                last_heard = monotonic_ns();
            }
        }
    }
    return service_;
}

} // namespace driveloop
