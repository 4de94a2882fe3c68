#include "config/reader/setup.h"
#include "config/reader/setup_reader.h"
#include "io/files/stored_file.h"
#include "io/text/csv_table.h"
#include "io/text/csv_writer.h"
#include "io/text/strings.h"
#include "tools/cli/command.h"
#include "tools/picture/worked_ground.h"
#include "tools/run/output_paths.h"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

namespace driveloop {
namespace {

struct GroundOptions {
    SetupRequest setup;
    std::string points;
    std::string picture;
    std::string area;
    std::string pixels = "1600";
    bool json = false;
};

std::vector<double> column_of(const CsvTable& table, const std::vector<std::string>& names,
                              Problems& problems) {
    const auto column = table.find(names);
    if (!column) {
        problems.add(table.header_origin(),
                     fmt::format("there is no column {}_m among {}", names[0], table.headings()),
                     "Give the columns x_m and y_m.");
        return {};
    }
    std::vector<double> values = table.values(*column, Quantity::length, problems);
    if (const auto far =
            std::ranges::find_if(values, [](double value) { return std::abs(value) >= world_reach; });
        far != values.end()) {
        problems.add(table.origin(static_cast<std::size_t>(far - values.begin())),
                     fmt::format("{} is {:g} m, which is past the end of the world", names[0], *far),
                     "Check the units.");
    }
    return values;
}

/// The ground at a place, as something at a height meets it.
using LookAt = std::function<GroundLook(PlanPoint, double)>;

ExitStatus print_heights(const std::string& path, const LookAt& look) {
    const CsvTable table(read_text_file(path, csv_size_limit));
    Problems problems;
    const std::vector<double> x = column_of(table, {"x", "easting", "east"}, problems);
    const std::vector<double> y = column_of(table, {"y", "northing", "north"}, problems);
    const std::vector<double> ceilings =
        table.find({"below"}) ? column_of(table, {"below"}, problems) : std::vector(x.size(), unlimited);
    problems.throw_if_any();
    CsvWriter out("-", {"x_m", "y_m", "z_m"});
    for (std::size_t row = 0; row < x.size(); ++row) {
        out.write_row(
            std::array{x[row], y[row], look({x[row], y[row]}, ceilings[row] - step_up_reach).height});
    }
    out.flush();
    if (!out.error().empty()) {
        throw BadInput({"standard output"}, "cannot be written: " + out.error(), "Check that there is room.");
    }
    return ExitStatus::done;
}

PlanBox area_asked(const std::string& text) {
    std::vector<double> edges;
    for (const std::string& edge : split(text, ',')) {
        edges.push_back(parse_quantity(edge, Quantity::length, {-1e8, 1e8}, {"--area"}));
    }
    if (edges.size() != 4 || edges[2] - edges[0] < 1e-3 || edges[3] - edges[1] < 1e-3) {
        throw BadInput({"--area"}, in_quotes(text) + " is not an area",
                       "Give the least x and y, then the greatest, as in --area=-10,-5,40,5.");
    }
    return {{edges[0], edges[1]}, {edges[2], edges[3]}};
}

void store_picture(const GroundOptions& options, const PlanBox& interest,
                   const std::function<GroundLook(PlanPoint)>& look) {
    const double pixels = parse_quantity(options.pixels, Quantity::number, {16, 4096}, {"--pixels"});
    const PlanBox area = options.area.empty() ? interest : area_asked(options.area);
    const GridFrame grid = picture_grid(area, static_cast<std::size_t>(pixels));
    store_file(options.picture, draw_ground(grid, look));
    fmt::print(stderr, "Wrote {}: {} by {} pixels of {:.3g} m, x {:.1f} to {:.1f} m, y {:.1f} to {:.1f} m\n",
               options.picture, grid.columns, grid.rows, grid.by_column.x, area.low.x, area.high.x,
               area.low.y, area.high.y);
}

void describe(const GroundSettings& settings, const Ground& ground, bool json) {
    if (!json) {
        fmt::print("{}\n", summarise(settings));
        return;
    }
    const PlanPose& start = settings.start;
    const nlohmann::ordered_json report{{"kind", "ground"},
                                        {"version", 1},
                                        {"summary", summarise(settings)},
                                        {"start",
                                         {{"x", start.x},
                                          {"y", start.y},
                                          {"z", ground.at(start.x, start.y).height},
                                          {"heading", start.heading}}},
                                        {"notices", assumptions_of(settings)}};
    fmt::print("{}\n", report.dump(2, ' ', false, nlohmann::json::error_handler_t::replace));
}

void check_flags(const GroundOptions& options) {
    if (options.json && !options.points.empty()) {
        throw BadInput({"--json"}, "heights at points are printed as CSV", "Leave out --json or --points.");
    }
    if (!options.area.empty() && options.picture.empty()) {
        throw BadInput({"--area"}, "there is no picture to show it", "Add --picture OUT.png.");
    }
    if (!options.picture.empty() && !lower_case(options.picture).ends_with(".png")) {
        throw BadInput({"--picture"}, in_quotes(options.picture) + " does not end in .png",
                       "Name a PNG file.");
    }
}

ExitStatus show(const GroundOptions& options, const GroundSettings& settings, std::vector<std::string> inputs,
                const WorkedGround* worked) {
    inputs.push_back(options.points);
    check_outputs({{"--picture", options.picture}}, inputs);
    const Ground ground(settings);
    if (options.json || (options.points.empty() && options.picture.empty())) {
        describe(settings, ground, options.json);
    } else {
        for (const std::string& assumption : assumptions_of(settings)) {
            fmt::print(stderr, "Note: {}.\n", assumption);
        }
    }
    const LookAt look = [&](PlanPoint place, double z) {
        return worked ? worked->look(place, z) : look_of(settings, ground.at(place.x, place.y, z));
    };
    if (!options.picture.empty()) {
        store_picture(options, worked ? worked->area() : area_of_interest(settings),
                      [&](PlanPoint place) { return look(place, unlimited); });
    }
    return options.points.empty() ? ExitStatus::done : print_heights(options.points, look);
}

ExitStatus show_ground(const GroundOptions& options) {
    check_flags(options);
    const std::string& file = options.setup.ground;
    if (!lower_case(file).ends_with(".mcap")) {
        const Document document = load_setup(options.setup);
        const GroundSettings settings = read_setup(document).world.ground;
        return show(options, settings, document.files(), nullptr);
    }
    if (!options.setup.overrides.empty()) {
        throw BadInput({"--set"}, "a recording's ruts come from the settings that it was made with",
                       "Leave out --set.");
    }
    const WorkedGround worked = WorkedGround::of_recording(file);
    fmt::print(stderr, "{}\n", worked.summary());
    std::vector<std::string> inputs = worked.files();
    inputs.push_back(file);
    return show(options, worked.settings(), inputs, &worked);
}

} // namespace

void declare_ground(const Command& program) {
    const auto options = std::make_shared<GroundOptions>();
    const Command command = program.subcommand("ground", "Give a ground's heights at points, or draw it");
    command.option("FILE", options->setup.ground,
                   "A shipped name, a TOML file, a terrain file, or a recording (.mcap) for its ruts");
    command.require("FILE");
    command.option("--points", options->points, "A CSV file with x_m and y_m; prints x_m, y_m and z_m");
    command.option("--picture", options->picture, "Write a shaded picture, north up, to this PNG file");
    command.option("--area", options->area, "XMIN,YMIN,XMAX,YMAX of the picture (default: all there is)");
    command.option("--pixels", options->pixels, "Along the picture's longer side (default: 1600)");
    command.option("--set", options->setup.overrides, "KEY=VALUE: override any setting; may be repeated");
    command.flag("--json", options->json, "Describe the ground as JSON");
    command.footer(
        "With neither --points nor --picture it says what the ground holds. Terrain files are .tif, .asc,\n"
        ".png, .obj, .csv and .crg.\nExample:\n  driveloop ground site.tif --picture site.png");
    command.action([options] { return show_ground(*options); });
}

} // namespace driveloop
