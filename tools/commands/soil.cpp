#include "config/reader/appearance/appearance.h"
#include "config/reader/bodies/scene_reader.h"
#include "config/reader/ground/slip_points.h"
#include "config/reader/ground/soil_reader.h"
#include "config/reader/setup.h"
#include "config/reader/world_reader.h"
#include "io/files/stored_file.h"
#include "tools/cli/command.h"
#include "tools/plot/chart.h"
#include "tools/run/output_paths.h"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

namespace driveloop {
namespace {

struct SoilOptions {
    SetupRequest setup;
    std::string radius = "0.5 m";
    std::string width = "0.3 m";
    std::string load = "10 kN";
    std::string speed = "1 m/s";
    std::string measured;
    std::string plot;
    bool json = false;
};

std::vector<SlipPoint> points_asked(const SoilOptions& options) {
    if (!options.measured.empty()) {
        return read_slip_points(CsvTable(read_text_file(options.measured, csv_size_limit)));
    }
    const double load = parse_quantity(options.load, Quantity::force, {0.1, 1e7}, {"--load"});
    std::vector<SlipPoint> points;
    for (const double slip : {-1.0, -0.7, -0.5, -0.3, -0.2, -0.1, 0.0, 0.1, 0.2, 0.3, 0.5, 0.7, 0.9}) {
        points.push_back({slip, load});
    }
    return points;
}

std::string sheet_of(const std::vector<SlipPoint>& points, const std::string& title, bool measured) {
    const auto chart = [&](const char* name, const char* label, double BinResult::* value, double scale) {
        Chart result{name, "slip", label, {{"Driveloop"}, {"measured", {}, true}}};
        for (const SlipPoint& point : points) {
            result.lines[0].points.push_back({point.slip, scale * point.model.*value});
            result.lines[1].points.push_back({point.slip, scale * point.measured.*value});
        }
        result.lines.resize(measured ? 2 : 1);
        return result;
    };
    return svg_sheet(title, {chart("Drawbar pull", "N", &BinResult::pull, 1),
                             chart("Sinkage", "mm", &BinResult::sinkage, 1e3)});
}

BinResult rms_error(const std::vector<SlipPoint>& points) {
    BinResult squares;
    for (const SlipPoint& point : points) {
        squares.pull += square(point.model.pull - point.measured.pull);
        squares.sinkage += square(point.model.sinkage - point.measured.sinkage);
    }
    const auto count = static_cast<double>(points.size());
    return {std::sqrt(squares.pull / count), std::sqrt(squares.sinkage / count)};
}

void print_text(const std::vector<SlipPoint>& points, const std::string& title, bool measured) {
    fmt::print("{}\n   slip    load N    pull N  sinkage mm{}\n", title,
               measured ? "   measured: pull N  sinkage mm" : "");
    for (const SlipPoint& point : points) {
        fmt::print("{:7.2f}{:10.1f}{:10.1f}{:12.1f}{}\n", point.slip, point.load, point.model.pull,
                   1e3 * point.model.sinkage,
                   measured
                       ? fmt::format("{:19.1f}{:12.1f}", point.measured.pull, 1e3 * point.measured.sinkage)
                       : "");
    }
    if (measured) {
        const BinResult error = rms_error(points);
        fmt::print("RMS error: pull {:.1f} N, sinkage {:.1f} mm\n", error.pull, 1e3 * error.sinkage);
    }
}

void print_json(const std::vector<SlipPoint>& points, bool measured) {
    using Json = nlohmann::ordered_json;
    const auto json_of = [](const BinResult& result) {
        return Json{{"pull", result.pull}, {"sinkage", result.sinkage}};
    };
    Json report{{"kind", "soil"}, {"version", 1}};
    for (const SlipPoint& point : points) {
        report["points"].push_back({{"slip", point.slip},
                                    {"load", point.load},
                                    {"model", json_of(point.model)},
                                    {"measured", measured ? json_of(point.measured) : Json()}});
    }
    report["rms_error"] = measured ? json_of(rms_error(points)) : Json();
    fmt::print("{}\n", report.dump(2));
}

ExitStatus test_soil(const SoilOptions& options) {
    const TyreSettings wheel =
        rigid_wheel(parse_quantity(options.radius, Quantity::length, {0.02, 5}, {"--radius"}),
                    parse_quantity(options.width, Quantity::length, {0.005, 5}, {"--width"}));
    const double speed = parse_quantity(options.speed, Quantity::speed, {1e-3, 30}, {"--speed"});
    const Document document = load_setup(options.setup);
    // A setup has a vehicle. None runs here, so the soil's cells need not suit its tyres.
    WorldSettings world{.ground = read_ground(document.root().section("ground")),
                        .vehicle = read_vehicle(document.root().section("vehicle"))};
    read_scene(document.root(), world);
    read_appearance(document.root());
    SoilPool& pool = world.ground.soil;
    pool.regions.resize(std::min<std::size_t>(pool.regions.size(), 1));
    check_wheels_on_soil(document.root().section("ground"), pool, {wheel});
    document.finish();
    if (pool.regions.empty()) {
        throw BadInput({options.setup.ground}, "the ground has no soil",
                       "Add a [soil.NAME] table, or --set ground.soil.all.type=dry_sand.");
    }
    std::vector<std::string> inputs = document.files();
    inputs.push_back(options.measured);
    check_outputs({{"--plot", options.plot}}, inputs);

    const SoilSettings& soil = pool.regions.front();
    std::vector<SlipPoint> points = points_asked(options);
    const double step = std::min(soil.cell / 2, wheel.radius / 100) / speed;
    for (SlipPoint& point : points) {
        point.model = SoilBin(soil, step).run(wheel, {point.load, speed, point.slip});
    }
    const bool measured = !options.measured.empty();
    const std::string title = fmt::format("A rigid wheel of radius {:g} m and width {:g} m on soil {}",
                                          wheel.radius, wheel.width, soil.name);
    options.json ? print_json(points, measured) : print_text(points, title, measured);
    if (!options.plot.empty()) {
        store_file(options.plot, sheet_of(points, title, measured));
    }
    return ExitStatus::done;
}

} // namespace

void declare_soil(const Command& program) {
    const auto options = std::make_shared<SoilOptions>();
    const Command soil =
        program.subcommand("soil", "Give one rigid wheel's pull and sinkage against slip on a soil");
    soil.option("GROUND", options->setup.ground, "A shipped name or a TOML file; its first soil is tested");
    soil.require("GROUND");
    soil.option("--radius", options->radius, "Of the wheel (default: 0.5 m)");
    soil.option("--width", options->width, "Of the wheel (default: 0.3 m)");
    soil.option("--load", options->load, "On the wheel (default: 10 kN)");
    soil.option("--speed", options->speed, "Of the carriage (default: 1 m/s)");
    soil.option(
        "--measured", options->measured,
        "A CSV file of slip_ratio, tractive_N, load_N and sinkage_mm: run its slips and loads, and compare");
    soil.option("--plot", options->plot, "Write the curves to this SVG file");
    soil.option("--set", options->setup.overrides, "KEY=VALUE: override a setting; may be repeated");
    soil.flag("--json", options->json, "Print the report as JSON");
    soil.footer("Example: driveloop soil soft_field --set ground.soil.field.type=dry_sand --plot sand.svg");
    soil.action([options] { return test_soil(*options); });
}

} // namespace driveloop
