#include "config/reader/appearance/appearance.h"

#include "config/reader/appearance/body_model.h"
#include "config/reader/ground/ground_parts.h"
#include "config/reader/vehicle/parts.h"
#include "io/terrain/png_image.h"

namespace driveloop {
namespace {

constexpr double longest_marking = 50e3; ///< m
constexpr std::size_t longest_sign = 60; ///< bytes

VehicleLook read_vehicle_look(const Section& vehicle) {
    VehicleLook whole;
    if (const Section look = vehicle.section("look"); look.has("driver_side")) {
        whole.right_hand_drive = look.choice("driver_side", {"left", "right"}) == 1;
    }
    for (const Section& unit : unit_sections(vehicle)) {
        const Section look = unit.section("look");
        whole.units.push_back(
            {static_cast<BodyStyle>(look.choice(
                 "style", {"automatic", "car", "truck", "bus", "utility", "box", "caravan", "plain"}, 0)),
             look.has("colour") ? std::optional(read_colour(look, "colour")) : std::nullopt,
             look.has("mesh") ? read_body_model(look) : nullptr});
    }
    return whole;
}

Marking read_marking(const Section& section) {
    Marking marking;
    for (const auto& row : section.rows("points", Quantity::length, coordinate_range, {2, 20000}, {2, 2})) {
        marking.points.push_back({row[0], row[1]});
    }
    if (section.flag_or("closed", false) && !marking.points.empty()) {
        marking.points.push_back(marking.points.front());
    }
    double length = 0;
    for (std::size_t i = 1; i < marking.points.size(); ++i) {
        length += std::hypot(marking.points[i].x - marking.points[i - 1].x,
                             marking.points[i].y - marking.points[i - 1].y);
    }
    if (length > longest_marking) {
        section.refuse("points", "the marking is more than 50 km long",
                       "Check the points' units, or split it.");
    }
    marking.width = section.value_or("width", marking.width, Quantity::length, {0.01, 20});
    marking.colour = section.has("colour") ? read_colour(section, "colour") : marking.colour;
    if (section.has("dashes")) {
        const std::vector<double> dashes = section.values("dashes", Quantity::length, {0.1, 1000}, 2);
        marking.dash = dashes[0];
        marking.gap = dashes[1];
    }
    return marking;
}

Sign read_sign(const Section& section) {
    Sign sign{read_pose(section),
              static_cast<Sign::Shape>(section.choice("shape", {"round", "warning", "board"}, 2)),
              section.text("text")};
    if (sign.text.size() > longest_sign) {
        section.refuse("text", "this is too much to read from a moving vehicle", "Keep to 60 letters.");
    }
    return sign;
}

void read_aerial(const Section& section, std::vector<AerialImage>& aerials) {
    const PlanFrame frame(read_pose(section));
    read_placed_image(section, [&](PngImage image, const GridFrame& grid) {
        aerials.push_back({std::make_shared<const PngImage>(std::move(image)), grid, frame});
    });
}

/// What a ground and a scenario may both hold.
void read_furniture(const Section& file, Appearance& appearance) {
    const auto each = [&](const std::string& table, const auto& read) {
        const Section all = file.section(table);
        for (const std::string& name : all.keys()) {
            read(all.section(name), std::string(table).append(".").append(name));
        }
    };
    each("marking",
         [&](const Section& one, const auto&) { appearance.markings.push_back(read_marking(one)); });
    each("sign", [&](const Section& one, const auto&) { appearance.signs.push_back(read_sign(one)); });
    for (const char* table : {"object", "wall"}) {
        each(table, [&](const Section& one, const std::string& name) {
            if (one.has("colour")) {
                appearance.colours[name] = read_colour(one, "colour");
            }
        });
    }
}

WeatherLook read_weather(const Section& section) {
    WeatherLook weather;
    weather.light = static_cast<WeatherLook::Light>(section.choice("light", {"day", "dusk", "night"}, 0));
    weather.precipitation =
        static_cast<WeatherLook::Fall>(section.choice("precipitation", {"none", "rain", "snow"}, 0));
    const bool dry = weather.precipitation == WeatherLook::Fall::none;
    weather.visibility =
        section.value_or("visibility", dry ? weather.visibility : 1200, Quantity::length, {5, 1e5});
    weather.cloud = section.value_or("cloud", dry ? weather.cloud : 1, Quantity::number, fraction);
    return weather;
}

} // namespace

Appearance read_appearance(const Section& root) {
    Appearance appearance{.weather = read_weather(root.section("weather"))};
    appearance.vehicles["vehicle"] = read_vehicle_look(root.section("vehicle"));
    for (const std::string table : {"other", "animation"}) {
        for (const std::string& name : root.section(table).keys()) {
            const Section one = root.section(table).section(name);
            const std::string body = std::string(table).append(".").append(name);
            if (one.has("vehicle")) {
                appearance.vehicles[body] = read_vehicle_look(one.section("vehicle"));
            }
            if (one.has("colour")) {
                appearance.colours[body] = read_colour(one, "colour");
            }
        }
    }
    const Section ground = root.section("ground");
    for (const std::string& name : ground.section("road").keys()) {
        appearance.lanes.push_back(ground.section("road").section(name).whole_or("lanes", -1, {0, 12}));
    }
    for (const std::string& name : ground.section("aerial").keys()) {
        read_aerial(ground.section("aerial").section(name), appearance.aerials);
    }
    appearance.trees =
        ground.section("scenery").value_or("trees", appearance.trees, Quantity::number, fraction);
    read_furniture(ground, appearance);
    read_furniture(root, appearance);
    return appearance;
}

} // namespace driveloop
