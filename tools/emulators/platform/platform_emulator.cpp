#include "tools/emulators/platform/platform_emulator.h"

#include "config/reader/platform/base_reader.h"
#include "io/text/csv_writer.h"
#include "io/text/strings.h"
#include "rt_core/loop/host_clock.h"
#include "rt_core/loop/real_time_thread.h"
#include "rt_core/loop/stop_signals.h"
#include "tools/commissioning/base_rig.h"
#include "tools/commissioning/typed_lines.h"
#include "tools/emulators/platform/emulator_socket.h"
#include "tools/run/output_paths.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstdio>

namespace driveloop {
namespace {

struct Options {
    SetupRequest setup;
    std::string link, csv, watchdog, duration, fault, lasting;
    std::string lag = "0.1";
    std::string lift_time = "3";
    std::string lose = "0";
    std::string after = "5";
};

const std::vector<std::string>& mishaps() {
    static const std::vector<std::string> words{"cable", "fault", "stop", "jam"};
    return words;
}

double seconds_or_never(const std::string& flag, const std::string& text) {
    return text.empty() ? unlimited : parse_quantity(text, Quantity::time, not_negative, {flag});
}

EmulationSettings read_emulation(const Options& options) {
    if (!options.fault.empty() && std::ranges::count(mishaps(), options.fault) == 0) {
        throw BadInput({"--fault"}, "there is no fault " + in_quotes(options.fault),
                       "Choose one of: " + joined(mishaps()) + ".");
    }
    EmulationSettings emulation{
        .lag = parse_quantity(options.lag, Quantity::time, {0, 10}, {"--lag"}),
        .lift_time = parse_quantity(options.lift_time, Quantity::time, {0.1, 600}, {"--lift-time"}),
        .loss = parse_quantity(options.lose, Quantity::number, fraction, {"--lose"})};
    if (!options.watchdog.empty()) {
        emulation.watchdog = parse_quantity(options.watchdog, Quantity::time, positive, {"--watchdog"});
    }
    return emulation;
}

class Rehearsal {
public:
    Rehearsal(const Options& options, const BaseRig& rig)
        : fault_(options.fault), fault_after_(seconds_or_never("--after", options.after)),
          fault_lasting_(seconds_or_never("--lasting", options.lasting)),
          duration_(seconds_or_never("--duration", options.duration)),
          base_(emulate_base(rig.base, read_emulation(options), rig.geometry())),
          socket_(rig.base.link, options.link) {
        if (!options.csv.empty()) {
            std::vector<std::string> columns{"time", "state"};
            for (const char* prefix : {"sent.", "actual."}) {
                for (const char* axis : pose_names) {
                    columns.push_back(std::string(prefix) + axis);
                }
            }
            csv_.emplace(options.csv, columns);
        }
        BaseSettings here = rig.base;
        here.link = {.device = socket_.place()};
        say("Playing " + summarise(here));
        if (const std::string flags = socket_.flags_for(rig.base.link); !flags.empty()) {
            say("To reach it, add: " + flags);
        }
    }

    ExitStatus run() {
        const std::int64_t began = monotonic_ns();
        while (!StopSignals::requested() && time_ < duration_) {
            const BasePackets packets = socket_.receive(0.01);
            // If this process was held up, the packets that waited for it are spread over that time.
            const double now = to_seconds(monotonic_ns() - began);
            const double each = (now - time_) / static_cast<double>(std::max<std::size_t>(packets.size(), 1));
            if (now - time_ > 0.03) {
                base_->mechanism().note_pause(now - time_);
            }
            for (const auto& packet : packets) {
                base_->advance(each);
                base_->hear(packet);
            }
            base_->advance(packets.empty() ? each : 0);
            socket_.send(base_->take_replies());
            time_ = now;
            if (time_ >= next_look_) {
                next_look_ = time_ + 0.01;
                cause_mishaps();
                tell();
            }
        }
        return sum_up();
    }

private:
    static void say(const std::string& line) {
        std::puts(line.c_str());
        std::fflush(stdout);
    }

    void obey(const std::string& word) {
        EmulatedMechanism& drive = base_->mechanism();
        if (word == "cable") {
            base_->pull_cable(true);
            socket_.unplug();
        } else if (word == "fault" || word == "stop") {
            drive.inflict(word == "stop" ? DriveTrouble::emergency_stop : DriveTrouble::amplifier);
        } else if (word == "jam") {
            drive.jam();
        } else if (word == "mend") {
            drive.mend();
            base_->pull_cable(false);
            socket_.plug_in();
        } else {
            say(fmt::format("Type one of: {}, mend.", joined(mishaps())));
            return;
        }
        say(fmt::format("{:8.2f} s  > {}", time_, word));
    }

    void cause_mishaps() {
        while (const auto line = typed_.next()) {
            obey(lower_case(trimmed(*line)));
        }
        if (!fault_.empty() && !engaged_before_ && base_->mechanism().state() == DriveState::engaged) {
            engaged_before_ = true;
            fault_at_ = time_ + fault_after_;
            mend_at_ = fault_at_ + fault_lasting_;
        }
        if (time_ >= fault_at_) {
            fault_at_ = unlimited;
            obey(fault_);
        } else if (time_ >= mend_at_) {
            mend_at_ = unlimited;
            obey("mend");
        }
    }

    void tell() {
        const EmulatedMechanism& drive = base_->mechanism();
        if (std::string now = drive.describe(); now != told_) {
            told_ = std::move(now);
            say(fmt::format("{:8.2f} s  {}", time_, told_));
        }
        if (csv_) {
            std::array<double, 14> row{time_, static_cast<double>(drive.state())};
            std::ranges::copy(drive.pose_at(drive.demand()), &row[2]);
            std::ranges::copy(drive.pose_at(drive.position()), &row[8]);
            csv_->write_row(row);
            csv_->flush();
        }
    }

    ExitStatus sum_up() {
        const EmulatedMechanism& drive = base_->mechanism();
        const EmulatedBase::Counts& counts = base_->counts();
        tell();
        say(fmt::format(
            "Ended {}. {} commands heard, {} malformed, {} packets lost; at most {:.0f} % of a speed "
            "limit; {} limits passed",
            told_, counts.heard, counts.malformed, counts.lost, 100 * drive.greatest_speed_share(),
            drive.breaches()));
        if (csv_ && !csv_->error().empty()) {
            say("The CSV file is incomplete: " + csv_->error());
            return ExitStatus::run_invalid;
        }
        return drive.breaches() > 0 || counts.malformed > 0 ? ExitStatus::check_failed : ExitStatus::done;
    }

    std::string fault_;
    double fault_after_;
    double fault_lasting_;
    double duration_;
    std::unique_ptr<EmulatedBase> base_;
    EmulatorSocket socket_;
    std::optional<CsvWriter> csv_;
    TypedLines typed_;

    double time_ = 0; ///< s, as are the next three
    double next_look_ = 0;
    double fault_at_ = unlimited;
    double mend_at_ = unlimited;
    bool engaged_before_ = false;
    std::string told_;
};

ExitStatus emulate_platform(const Options& options) {
    const BaseRig rig = load_base_rig(options.setup);
    if (!options.link.empty() && !rig.base.link.is_serial()) {
        throw BadInput({"--link"}, "this base is on UDP, and has no serial port", "Leave out --link.");
    }
    check_outputs({{"--csv", options.csv}}, rig.files);
    const StopSignals signals;
    Rehearsal rehearsal(options, rig);
    serve_loop_of_priority(rig.priority);
    return rehearsal.run();
}

} // namespace

void declare_platform_emulator(const Command& emulate) {
    const auto options = std::make_shared<Options>();
    const Command command = emulate.subcommand("platform", "Be the motion base that a rig names");
    declare_rig_options(command, options->setup);
    command.option("--link", options->link, "For a serial base: make this path stand for its port");
    command.option("--lag", options->lag, "The time constant with which it follows, in s (0.1)");
    command.option("--watchdog", options->watchdog,
                   "The silence after which it parks, in s (that of the base)");
    command.option("--lift-time", options->lift_time,
                   "How long it takes to rise or park by itself, in s (3)");
    command.option("--lose", options->lose, "The share of packets to lose each way, such as 5%");
    command.option("--fault", options->fault, "cable, fault, stop (the emergency stop) or jam");
    command.option("--after", options->after, "When that comes, in s from being engaged (5)");
    command.option("--lasting", options->lasting, "How long it lasts, in s (for good)");
    command.option("--csv", options->csv, "Write the poses sent and reached to this CSV file");
    command.option("--duration", options->duration, "End after this time, in s (at Ctrl-C)");
    command.footer(
        "Type cable, fault, stop, jam or mend, and Enter, to cause a fault at any time. It ends with\n"
        "status 1 if it was sent past a limit, or sent a malformed packet. In two terminals:\n"
        "  driveloop emulate platform --rig moog_mbe\n"
        "  driveloop run --rig moog_mbe");
    command.action([options] { return emulate_platform(*options); });
}

} // namespace driveloop
