#include "config/reader/shipped.h"
#include "io/can/dbc_file.h"
#include "io/files/input_trace.h"
#include "io/text/units.h"
#include "io/udp/udp_settings.h"
#include "rt_core/loop/real_time_thread.h"
#include "rt_core/loop/stop_signals.h"
#include "tools/cli/command.h"
#include "tools/cli/commands.h"
#include "tools/emulators/cockpit_emulator.h"
#include "tools/emulators/demo_drive.h"
#include "tools/emulators/ecu_emulator.h"
#include "tools/emulators/platform/platform_emulator.h"

#include <fmt/core.h>

#include <cstdio>

namespace driveloop {
namespace {

struct CockpitOptions {
    std::string to = std::to_string(default_udp_port);
    std::string inputs;
    std::string rate = "250";
    std::string wait = "30";
};

struct EcuOptions {
    std::string to = std::to_string(default_slcan_port);
    std::string interface, device;
    std::string wait = "30";
    bool repeat = false;
};

Endpoint simulator_at(const std::string& text, std::uint16_t usual_port) {
    for (const std::string& whole : {text, "127.0.0.1:" + text, fmt::format("{}:{}", text, usual_port)}) {
        if (const auto endpoint = Endpoint::parse(whole); endpoint && !endpoint->address.is_any()) {
            return *endpoint;
        }
    }
    throw BadInput({"--to"}, fmt::format("\"{}\" is not a host's IP address or a port", text),
                   fmt::format("Write it as 192.168.1.10:{0}, or {0} for this host.", usual_port));
}

double quantity_within(const std::string& flag, const std::string& text, Quantity quantity, double low,
                       double high) {
    const double value = parse_quantity(text, quantity, {flag});
    if (value < low || value > high) {
        throw BadInput({flag}, fmt::format("{} is out of range", text),
                       fmt::format("Give {:g} to {:g} {}.", low, high, si_unit(quantity)));
    }
    return value;
}

CockpitScript file_script(const CsvTable& file, const SignalTable& table) {
    auto trace = std::make_unique<InputTrace>(file, table);
    std::vector<SignalId> inputs = trace->signals();
    return {.port = std::move(trace), .inputs = std::move(inputs)};
}

void say(const std::string& line) {
    std::puts(line.c_str());
    std::fflush(stdout);
}

std::string_view describe(CockpitEmulator::Ending ending) {
    if (ending == CockpitEmulator::Ending::script_done) {
        return "The drive is over";
    }
    return ending == CockpitEmulator::Ending::run_ended ? "The simulator ended the run" : "Stopped";
}

ExitStatus emulate_cockpit(const CockpitOptions& options) {
    const Endpoint simulator = simulator_at(options.to, default_udp_port);
    std::optional<CsvTable> file;
    if (!options.inputs.empty()) {
        file.emplace(read_text_file(options.inputs, csv_size_limit));
    }
    const StopSignals signals;
    CockpitEmulator cockpit(
        simulator, quantity_within("--rate", options.rate, Quantity::frequency, 20, 10'000),
        quantity_within("--wait", options.wait, Quantity::time, 0.1, 86'400), StopSignals::requested());
    say("Waiting for the simulator at " + to_string(simulator));
    if (cockpit.connect() &&
        cockpit.arm(file ? file_script(*file, cockpit.table()) : demo_drive(cockpit.table()))) {
        say(cockpit.lockstep() ? "Armed; driving in lockstep" : "Armed; driving");
        cockpit.drive();
    }
    say(fmt::format("{} after {:.1f} s", describe(cockpit.ending()), cockpit.time_driven()));
    return ExitStatus::done;
}

void declare_cockpit(const Command& emulate) {
    const auto options = std::make_shared<CockpitOptions>();
    const Command command = emulate.subcommand("cockpit", "Drive a simulator over its UDP link");
    command.option("--to", options->to, "The simulator, as ADDRESS:PORT or a port on this host (28700)");
    command.option("--inputs", options->inputs,
                   "A CSV file of time and inputs, in place of the built-in drive");
    command.option("--rate", options->rate, "Inputs a second, unless the simulator is in lockstep (250)");
    command.option("--wait", options->wait, "The longest wait for the simulator, in s (30)");
    command.footer("It follows the simulator's clock, real-time or lockstep. In two terminals:\n"
                   "  driveloop run --vehicle truck --ground demo --rig udp\n"
                   "  driveloop emulate cockpit");
    command.action([options] { return emulate_cockpit(*options); });
}

ExitStatus emulate_ecu(const EcuOptions& options) {
    constexpr double bit_rate = 500e3;
    TransportSettings settings{.kind = options.interface.empty() ? TransportKind::slcan
                                                                 : TransportKind::socketcan,
                               .interface = options.interface,
                               .device = options.device,
                               .origin = {options.interface.empty() ? "--device" : "--interface"}};
    if (options.device.empty()) {
        settings.to = simulator_at(options.to, default_slcan_port);
    }
    const double wait = quantity_within("--wait", options.wait, Quantity::time, 0.1, 86'400);
    const CanDatabase database =
        read_dbc(read_text_file(shipped_folder() + "/dbc/bench.dbc", dbc_size_limit));
    const auto transport = open_transport(settings, bit_rate);
    const StopSignals signals;
    serve_loop_of_priority(RealTimeSettings{}.priority);
    say("Waiting for the bench: " + transport->place());
    for (int runs = 0; !StopSignals::requested() && (runs == 0 || options.repeat); ++runs) {
        const EcuService service = EcuEmulator(database).serve(*transport, wait, StopSignals::requested());
        if (service.cycles == 0 && runs == 0 && !StopSignals::requested()) {
            throw BadInput({"driveloop emulate ecu"}, fmt::format("no bench spoke within {:g} s", wait),
                           "Start one with `driveloop run --rig abs_ecu`, or give a longer --wait.");
        }
        if (service.cycles == 0) {
            break;
        }
        say(fmt::format("The run is over: {} cycles, {} of them with ABS at work, {} frames refused",
                        service.cycles, service.active_cycles, service.refused));
    }
    return ExitStatus::done;
}

void declare_ecu(const Command& emulate) {
    const auto options = std::make_shared<EcuOptions>();
    const Command command = emulate.subcommand("ecu", "Be the ABS unit of a two-axle vehicle, over CAN");
    command.option("--to", options->to, "SLCAN over TCP, as ADDRESS:PORT or a port on this host (28710)");
    command.option("--device", options->device, "SLCAN on this serial port instead");
    command.option("--interface", options->interface, "SocketCAN on this interface instead");
    command.option("--wait", options->wait, "The longest wait for a run, in s (30)");
    command.flag("--repeat", options->repeat, "Wait for the next run after each, as a campaign needs");
    command.footer("It follows the simulator's clock, real-time or lockstep. In two terminals:\n"
                   "  driveloop run abs_low_friction --vehicle truck --rig abs_ecu\n"
                   "  driveloop emulate ecu");
    command.action([options] { return emulate_ecu(*options); });
}

} // namespace

void declare_emulate(const Command& program) {
    const Command emulate =
        program.subcommand("emulate", "Stand in for a piece of the rig, as a second process");
    declare_cockpit(emulate);
    declare_ecu(emulate);
    declare_platform_emulator(emulate);
}

} // namespace driveloop
