#include "tools/check/file_check.h"

#include "config/reader/comparison/comparison.h"
#include "config/reader/ground/terrain_file.h"
#include "config/reader/kind_of_file.h"
#include "config/reader/platform/motion_reader.h"
#include "config/reader/setup_reader.h"
#include "config/reader/toml/node.h"
#include "drivers/cockpit/controls.h"
#include "io/can/candump.h"
#include "io/can/dbc_file.h"
#include "io/files/signal_selection.h"
#include "io/recording/recording_reader.h"
#include "io/terrain/survey_file.h"
#include "io/text/strings.h"
#include "io/vecto/vecto_file.h"
#include "rt_core/world/model.h"
#include "rt_core/world/simulation.h"
#include "tools/campaign/campaign_runner.h"
#include "tools/check/csv_check.h"
#include "tools/commissioning/base_rig.h"
#include "tools/records/progress.h"
#include "tools/run/bus_report.h"
#include "tools/run/device_streams.h"
#include "tools/tuning/first_draft.h"
#include "tools/tyre/tyre_rig.h"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <fstream>

namespace driveloop {
namespace {

SignalTable signals_of(const WorldSettings& world) {
    return Simulation(compile(world)).table();
}

SignalTable signals_of(const SetupRequest& setup) {
    return signals_of(read_setup(load_setup(setup)).world);
}

CsvTable read_csv(const std::string& path) {
    return CsvTable(read_text_file(path, csv_size_limit));
}

/// What a run would find only as it opens the rig: signals that the vehicle does not have.
void check_rig_signals(const RigSettings& rig, const SignalTable& signals) {
    if (rig.udp) {
        for (const UdpDestination& destination : rig.udp->destinations) {
            select_signals(signals, joined(destination.signals, ","), destination.origin);
        }
    }
    if (rig.usb) {
        const ControlMap bound(rig.usb->settings.calibration.controls, signals);
    }
}

std::string check_scripts(const SetupSettings& settings, const SignalTable& signals) {
    const RunSettings& run = settings.run;
    std::string text = settings.scenario ? "\n" + summarise(*settings.scenario) : "";
    text += run.duration ? fmt::format("\nruns for {:g} s", *run.duration) : "";
    if (!run.inputs.empty()) {
        text += "\ninputs " + run.inputs + ": " + check_inputs(read_csv(run.inputs), signals);
    }
    if (!run.cycle.empty()) {
        text += "\ncycle " + run.cycle + ": " + check_cycle(read_csv(run.cycle));
    }
    return text;
}

std::string check_settings(FileKind kind, const std::string& name, SetupRequest setup) {
    if (kind == FileKind::calibration) {
        const Calibration calibration = load_calibration(name);
        const ControlMap bound(calibration.controls, signals_of(setup));
        return summarise(calibration);
    }
    if (kind == FileKind::campaign) {
        return summarise_campaign(name, setup);
    }
    if (kind == FileKind::spec) {
        return summarise_spec_sheet(name);
    }
    if (kind == FileKind::comparison) {
        return summarise_comparison(name);
    }
    const std::array slots{&setup.vehicle, &setup.ground, &setup.rig, &setup.scenario}; // as in FileKind
    *slots.at(static_cast<std::size_t>(kind)) = name;
    const Document document = load_setup(setup);
    const SetupSettings settings = read_setup(document);
    const SignalTable signals = signals_of(settings.world);
    check_rig_signals(settings.rig, signals);
    if (settings.rig.has_streams()) {
        check_device_streams(settings.rig, *compile(settings.world));
    }
    check_base(settings);
    if (!settings.rig.buses.empty()) {
        check_buses(settings.rig.buses, *compile(settings.world));
    }

    const Section root = document.root();
    const std::string description =
        (kind == FileKind::scenario ? root : root.section(to_string(kind))).text_or("description", "");
    const std::string platform =
        root.section("rig").has("platform") ? summarise(*settings.world.platform.motion) + "\n" : "";
    const std::array parts{summarise(read_vehicle(root.section("vehicle"))), summarise(settings.world.ground),
                           root.has("rig") ? platform + summarise(settings.rig) : "no rig"};
    const std::string held = kind == FileKind::scenario ? joined({parts.begin(), parts.end()}, "\n") +
                                                              check_scripts(settings, signals)
                                                        : parts.at(static_cast<std::size_t>(kind));
    return std::string(trimmed(description + "\n" + held));
}

std::optional<FileKind> shipped_kind(const std::string& name) {
    std::vector<std::string> all;
    for (const FileKind kind : file_kinds) {
        for (const std::string& shipped : shipped_names(kind)) {
            if (shipped == name) {
                return kind;
            }
            all.push_back(shipped);
        }
    }
    if (std::error_code ignored; !std::filesystem::exists(name, ignored)) {
        throw BadInput({name}, "there is no such file, and nothing of that name is shipped",
                       "Check the path, or give one of: " + joined(all) + ".");
    }
    if (std::error_code ignored; std::filesystem::is_other(name, ignored)) {
        throw BadInput({name}, "is a pipe or a device, which cannot be read twice to tell its kind",
                       "Save what it gives to a file, and check that.");
    }
    return std::nullopt;
}

bool is_recording(const std::string& path) {
    std::string start(5, ' ');
    std::ifstream(path, std::ios::binary).read(start.data(), std::ssize(start));
    return start == "\x89MCAP" || path.ends_with(".mcap");
}

bool is_database(const std::string& path) {
    std::string start(15, ' ');
    std::ifstream(path, std::ios::binary).read(start.data(), std::ssize(start));
    return start == "SQLite format 3" || path.ends_with(".sqlite");
}

TextFile read_unknown_text(const std::string& path) {
    return read_text_file(path, lower_case(path).ends_with(".toml") ? toml_size_limit : csv_size_limit);
}

void examine(FileCheck& check, const SetupRequest& setup) {
    std::optional<FileKind> kind = shipped_kind(check.name);
    if (!kind && is_database(check.name)) {
        check.kind = "records";
        check.summary = summarise_records(check.name);
        return;
    }
    if (!kind && is_recording(check.name)) {
        check.kind = "recording";
        check.summary = summarise_recording(check.name);
        return;
    }
    if (const std::string name = lower_case(check.name); name.ends_with(".dbc") || name.ends_with(".log")) {
        check.kind = name.ends_with(".dbc") ? "dbc" : "candump";
        check.summary = check.kind == "dbc" ? summarise_dbc(check.name) : summarise_candump(check.name);
        return;
    }
    // Survey points share their endings with inputs, cycles and tables.
    if (!kind && is_terrain_file(check.name) &&
        (terrain_kind(check.name) != TerrainKind::survey ||
         looks_like_survey(read_text_file(check.name, csv_size_limit)))) {
        kind = FileKind::ground;
    }
    const TextFile file = kind ? TextFile() : read_unknown_text(check.name);
    if (!kind && is_tir(file)) {
        check.kind = "tyre";
        check.summary = TyreRig(check.name, read_tir(file)).summary();
        return;
    }
    if (const auto vecto = vecto_kind(check.name)) {
        check.kind = "vecto";
        check.summary = summarise_vecto(file, *vecto);
        return;
    }
    if (kind || is_toml(file)) {
        const FileKind settled = kind ? *kind : kind_of_file(check.name);
        check.kind = to_string(settled);
        check.summary = check_settings(settled, check.name, setup);
        return;
    }
    const CsvTable table(file);
    check.kind = kind_of_csv(table);
    check.summary = check.kind == "inputs"  ? check_inputs(table, signals_of(setup))
                    : check.kind == "cycle" ? check_cycle(table)
                                            : check_table(table);
}

} // namespace

FileCheck check_file(const std::string& name, const SetupRequest& setup) {
    FileCheck check{.name = name};
    try {
        examine(check, setup);
    } catch (const BadInput& error) {
        check.problems = error.problems();
    }
    return check;
}

} // namespace driveloop
