#include "config/reader/setup.h"
#include "config/reader/setup_reader.h"
#include "io/files/ground_points.h"
#include "io/files/stored_file.h"
#include "io/text/csv_writer.h"
#include "io/text/strings.h"
#include "tools/cli/command.h"
#include "tools/cli/flag_values.h"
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

/// The ground at a place, as something at a height meets it.
using LookAt = std::function<GroundLook(PlanPoint, double)>;

ExitStatus print_heights(const std::string& path, const LookAt& look) {
    const std::vector<Vec3> points = read_ground_points(CsvTable(read_text_file(path, csv_size_limit)));
    CsvWriter out("-", {"x_m", "y_m", "z_m"});
    for (const Vec3& point : points) {
        out.write_row(std::array{point.x, point.y, look({point.x, point.y}, point.z - step_up_reach).height});
    }
    out.flush();
    if (!out.error().empty()) {
        throw BadInput({"standard output"}, "cannot be written: " + out.error(), "Check that there is room.");
    }
    return ExitStatus::done;
}

void store_picture(const GroundOptions& options, const PlanBox& interest,
                   const std::function<GroundLook(PlanPoint)>& look) {
    const double pixels = parse_quantity(options.pixels, Quantity::number, {16, 4096}, {"--pixels"});
    const PlanBox area = options.area.empty() ? interest : parse_area(options.area);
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
