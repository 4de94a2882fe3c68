#pragma once

#include "config/reader/section.h"
#include "rt_core/terrain/grid_frame.h"
#include "rt_core/terrain/mesh.h"

#include <map>

// The settings that change only what is seen. None of them reaches the model.
namespace driveloop {

class PngImage;

using Srgb = std::array<std::uint8_t, 3>;

enum class BodyStyle : std::uint8_t { automatic, car, truck, bus, utility, box, caravan, plain };

/// A user's own body, in its unit's vehicle frame.
struct BodyModel {
    struct Finish {
        std::optional<Srgb> colour; ///< the unit's, if the material gives none
        bool glass = false;
    };

    TriangleMesh mesh;
    std::vector<Finish> finishes; ///< one for each triangle
};

struct UnitLook {
    BodyStyle style = BodyStyle::automatic;
    std::optional<Srgb> colour;
    std::shared_ptr<const BodyModel> model;
};

struct VehicleLook {
    std::vector<UnitLook> units;
    std::optional<bool> right_hand_drive; ///< if it is not left to the side that the driver's head is on
};

/// A painted line.
struct Marking {
    std::vector<PlanPoint> points; ///< a closed one ends with its first
    double width = 0.15;           ///< m
    Srgb colour{255, 255, 255};
    double dash = 0; ///< m of paint, and then of gap; 0 for an unbroken line
    double gap = 0;
};

struct Sign {
    enum class Shape : std::uint8_t { round, warning, board };

    PlanPose pose; ///< its heading is that of the traffic that reads it
    Shape shape = Shape::board;
    std::string text;
};

struct AerialImage {
    std::shared_ptr<const PngImage> image;
    GridFrame grid;
    PlanFrame frame; ///< the grid's, in the world's
};

struct WeatherLook {
    enum class Light : std::uint8_t { day, dusk, night };
    enum class Fall : std::uint8_t { none, rain, snow };

    Light light = Light::day;
    Fall precipitation = Fall::none;
    double visibility = 9000; ///< m at which 5 % of a contrast is left
    double cloud = 0.35;      ///< the share of the sky
};

struct Appearance {
    /// By the name of the first body: "vehicle", "other.NAME" or "animation.NAME".
    std::map<std::string, VehicleLook> vehicles;
    std::map<std::string, Srgb> colours; ///< by "object.NAME", "wall.NAME" or "animation.NAME"
    std::vector<int> lanes; ///< of each [road.NAME], in order; 0 is unmarked, −1 as its width suggests
    std::vector<Marking> markings;
    std::vector<Sign> signs;
    std::vector<AerialImage> aerials;
    double trees = 0.5; ///< 0 for none, to 1 for woods
    WeatherLook weather;
};

/// From a whole setup, with its vehicle and ground.
Appearance read_appearance(const Section& root);

} // namespace driveloop
