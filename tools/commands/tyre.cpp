#include "config/reader/setup.h"
#include "config/reader/vehicle/parts.h"
#include "config/reader/world_reader.h"
#include "io/files/stored_file.h"
#include "io/text/strings.h"
#include "tools/cli/command.h"
#include "tools/run/output_paths.h"
#include "tools/tyre/tyre_points.h"
#include "tools/tyre/tyre_sheet.h"

#include <filesystem>
#include <iostream>

namespace driveloop {
namespace {

struct Options {
    std::string file;
    std::string tyre;
    std::string points;
    std::string plot;
    std::string friction;
    std::vector<std::string> overrides;
};

struct Tyres {
    std::vector<TyreRig> rigs;
    std::vector<std::string> files; ///< that they were read from
};

std::optional<double> friction_of(const Options& options) {
    if (options.friction.empty()) {
        return std::nullopt;
    }
    return parse_quantity(options.friction, Quantity::number, Range{0, 3, true}, {"--friction"});
}

Tyres vehicle_tyres(const Options& options) {
    const Document document = load_setup({.vehicle = options.file, .overrides = options.overrides});
    const double ground = read_world(document.root()).ground.surfaces.front().friction;
    document.finish();
    const Section tables = document.root().section("vehicle").section("tyre");
    Tyres tyres{.files = document.files()};
    for (const std::string& name : tables.keys()) {
        if (options.tyre.empty() || options.tyre == name) {
            tyres.rigs.emplace_back(options.file + ", tyre " + name, read_tyre(tables.section(name)),
                                    friction_of(options).value_or(ground));
        }
    }
    const bool needs_one = !options.points.empty() || !options.plot.empty();
    if (tyres.rigs.empty() || (needs_one && tyres.rigs.size() > 1)) {
        throw BadInput({options.file},
                       tyres.rigs.empty() ? "the vehicle has no tyre " + in_quotes(options.tyre)
                                          : "the vehicle has several tyres",
                       "Give --tyre with one of: " + joined(tables.keys()) + ".");
    }
    return tyres;
}

Tyres load_tyres(const Options& options) {
    std::error_code ignored;
    if (!lower_case(options.file).ends_with(".tir") &&
        !std::filesystem::is_regular_file(options.file, ignored)) {
        return vehicle_tyres(options);
    }
    const TextFile file = read_text_file(options.file, tir_size_limit);
    if (!is_tir(file)) {
        return vehicle_tyres(options);
    }
    if (!options.tyre.empty() || !options.overrides.empty()) {
        throw BadInput({options.file}, "--tyre and --set are for a vehicle, and this is a tyre's own file",
                       "Leave them out, or name the file in a vehicle's [tyre.NAME] table.");
    }
    return {{TyreRig(options.file, read_tir(file), friction_of(options))}, {options.file}};
}

ExitStatus examine_tyre(const Options& options) {
    Tyres tyres = load_tyres(options);
    if (!options.points.empty()) {
        tyres.files.push_back(options.points);
    }
    check_outputs({{"--plot", options.plot}}, tyres.files);
    if (options.points.empty()) {
        for (const TyreRig& rig : tyres.rigs) {
            std::cout << rig.name() << "\n  " << replaced(trimmed(rig.summary()), "\n", "\n  ") << '\n';
        }
    } else {
        const EvaluatedPoints points =
            evaluate_points(tyres.rigs.front(), CsvTable(read_text_file(options.points, csv_size_limit)));
        std::cout << points.csv;
        for (const std::string& notice : points.notices) {
            std::cerr << "Note: " << notice << ".\n";
        }
    }
    if (!std::cout.flush()) {
        throw BadInput({"standard output"}, "the result could not be written",
                       "Check that the disk has room.");
    }
    if (!options.plot.empty()) {
        store_file(options.plot, tyre_sheet(tyres.rigs.front()));
    }
    return ExitStatus::done;
}

} // namespace

void declare_tyre(const Command& program) {
    const auto options = std::make_shared<Options>();
    const Command tyre = program.subcommand("tyre", "Summarise, evaluate or plot a tyre in the steady state");
    tyre.option("file", options->file, "A .tir file, or a vehicle: a shipped name or a TOML file");
    tyre.require("file");
    tyre.option("--tyre", options->tyre, "Which of the vehicle's [tyre.NAME] tables");
    tyre.option(
        "--points", options->points,
        "A CSV file of Fz_N,kappa,alpha_rad,gamma_rad,Vx_mps[,p_Pa]; prints it with the forces added");
    tyre.option("--plot", options->plot, "Write a sheet of curves to this SVG file");
    tyre.option("--friction", options->friction,
                "Of the ground (default: 0.9, where a .tir gives its own forces)");
    tyre.option("--set", options->overrides, "KEY=VALUE: override a setting of the vehicle; may be repeated");
    tyre.footer("Examples:\n  driveloop tyre my_tyre.tir --points sweep.csv > forces.csv\n"
                "  driveloop tyre truck --tyre steer --plot steer.svg");
    tyre.action([options] { return examine_tyre(*options); });
}

} // namespace driveloop
