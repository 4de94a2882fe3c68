// DBC files and candump logs; and SLCAN and cannelloni, whose frames go on to J1939's nodes and to a bus with
// protected messages.

#include "io/can/candump.h"
#include "io/can/cannelloni.h"
#include "io/can/dbc_file.h"
#include "io/can/rest_bus.h"
#include "io/can/slcan.h"
#include "io/j1939/messages.h"
#include "rt_core/world/simulation.h"
#include "tests/fuzz/targets/parsers.h"
#include "tests/fuzz/targets/truck.h"
#include "tools/can/log_decoding.h"
#include "tools/can/log_encoding.h"
#include "tools/run/bus_report.h"

#include <sstream>

namespace driveloop::fuzz {
namespace {

struct Bench {
    Bench(const std::string& vehicle, const std::string& rig)
        : settings(read_setup(load_setup({.vehicle = vehicle, .rig = rig}))),
          simulation(compile(settings.world)) {}

    /// One frame in each tick, with ticks so far apart that time-outs are reached.
    void hear(const std::vector<CanFrame>& frames) {
        RestBus bus(settings.rig.buses.front().bus, bus_plant_of(simulation.model()));
        std::vector<double> inputs(simulation.table().size());
        Tick tick{.inputs = inputs, .signals = simulation.signals()};
        for (const CanFrame& frame : frames) {
            require(is_valid(frame), "a frame that is accepted could be on a bus");
            tick.index += 100;
            tick.time = static_cast<double>(tick.index) * simulation.step_length();
            bus.begin(tick);
            bus.take(frame, tick);
            bus.settle(tick, 0);
            bus.speak(tick);
        }
    }

    SetupSettings settings;
    Simulation simulation;
};

std::vector<CanFrame> frames_in(const Parts& parts) {
    std::vector<CanFrame> frames;
    SlcanLines lines;
    for (const Part& part : parts) {
        if (part.name == "cannelloni") {
            unpack_cannelloni(part.raw(), frames);
            continue;
        }
        for (const char byte : part.bytes) {
            const auto line = lines.feed(byte);
            if (const auto frame = line && is_slcan_frame(*line) ? slcan_frame(*line) : std::nullopt) {
                frames.push_back(*frame);
            }
        }
    }
    return frames;
}

} // namespace

void read_can_file(const Parts& parts) {
    const Part& first = parts.front();
    std::ostringstream out;
    if (first.name.ends_with(".dbc")) {
        const CanDatabase database = read_dbc(first.text());
        for (const Part& part : std::span(parts).subspan(1)) {
            part.name.ends_with(".log") ? decode_log(database, part.text(), {.names = true}, out)
                                        : encode_log(database, part.text(), "can0", out);
        }
    } else {
        decode_log(j1939_database(), first.text(), {.built_in = true}, out);
    }
}

void hear_frames(const Parts& parts) {
    if (const auto frames = frames_in(parts); !frames.empty()) {
        static Bench j1939("truck", "j1939_offline");
        static Bench ecu("car", "abs_ecu");
        (frames.front().extended ? j1939 : ecu).hear(frames);
    }
}

/// Each log's frames, as the two transports carry them.
std::vector<Parts> frame_seeds() {
    std::vector<Parts> all;
    for (const Parts& log : files_in("tests/fuzz/seeds/candump", ".log")) {
        const TextFile file = log.front().text();
        std::vector<CanFrame> frames;
        std::string lines;
        for (CandumpReader reader(file); const auto entry = reader.next();) {
            frames.push_back(entry->frame);
            lines += slcan_line(entry->frame);
        }
        std::span<const CanFrame> left = frames;
        all.push_back({{"slcan", lines}});
        all.push_back({Part::of("cannelloni", pack_cannelloni(left, 0))});
    }
    return all;
}

} // namespace driveloop::fuzz
