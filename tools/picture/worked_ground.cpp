#include "tools/picture/worked_ground.h"

#include "config/reader/recorded_setup.h"
#include "config/reader/setup_reader.h"
#include "io/recording/replay.h"
#include "rt_core/world/model.h"

#include <fmt/core.h>

namespace driveloop {
namespace {

constexpr PictureColour packed_colour{170, 30, 25};
constexpr PictureColour loose_colour{245, 225, 90};

/// `share` is 0 to 1.
void tint(PictureColour& colour, const PictureColour& towards, double share) {
    for (std::size_t i = 0; i < colour.size(); ++i) {
        colour.at(i) = blend(colour.at(i), towards.at(i), share);
    }
}

} // namespace

WorkedGround WorkedGround::of_recording(const std::string& path) {
    RecordingReader recording(path);
    const Document document = load_recorded_setup(recording.run().settings, path + " (its settings)", {});
    WorldSettings world = read_setup(document).world;
    Simulation simulation(compile(world));
    const ReplayResult result = replay(recording, {path}, simulation, std::nullopt, [](std::uint64_t) {});
    if (result.difference || result.ticks == 0) {
        throw BadInput(
            {path},
            fmt::format("the run cannot be replayed at tick {}, so its ruts are unknown", result.ticks),
            "Use the version that recorded it; driveloop replay says what is wrong.");
    }
    if (const std::string gaps = describe_gaps(recording.extent()); !gaps.empty()) {
        fmt::print(stderr, "{}\nThe ground is shown as it was after {} ticks.\n", gaps, result.ticks);
    }
    return {std::move(world.ground), std::move(simulation), document.files()};
}

GroundLook WorkedGround::look(PlanPoint place, double z) const {
    const Model& model = simulation_.model();
    const GroundPoint point = model.ground.at(place.x, place.y, z);
    GroundLook look = look_of(settings_, point);
    if (!point.soil) {
        return look;
    }
    // Between the centres of the four cells around the point.
    const SoilSettings& soil = model.soil.material(*point.soil).settings();
    const PlanPoint low{std::floor(place.x / soil.cell - 0.5) + 0.5,
                        std::floor(place.y / soil.cell - 0.5) + 0.5};
    double level = 0;
    double packing = 0;
    for (const auto& [x, y] : {low, {low.x + 1, low.y}, {low.x, low.y + 1}, {low.x + 1, low.y + 1}}) {
        const SoilCell* cell =
            Soil::cell_at(simulation_.state().soil, soil.cell, x * soil.cell, y * soil.cell);
        if (cell != nullptr && cell->region != SoilCell::hard) {
            const double weight =
                (1 - std::abs(place.x / soil.cell - x)) * (1 - std::abs(place.y / soil.cell - y));
            level += weight * cell->level;
            packing += weight * (SoilMaterial::top_compaction(*cell) -
                                 model.soil.material(cell->region).settings().compaction.initial);
        }
    }
    look.height += level / point.normal.z;
    constexpr double strongest = 0.05; // of compaction; the root lets slight changes show
    tint(look.colour, packing > 0 ? packed_colour : loose_colour,
         0.9 * std::sqrt(clamp01(std::abs(packing) / strongest)));
    tint(look.colour, {}, 0.4 * std::sqrt(clamp01(-level / 0.3)));
    return look;
}

PlanBox WorkedGround::area() const {
    PlanBox area;
    Soil::for_each_cell(simulation_.state().soil, [&](const SoilSample& at) {
        if (at.cell->level != 0) {
            area.include(PlanPoint{at.x, at.y});
        }
    });
    return area.empty() ? area_of_interest(settings_)
                        : area.widened(1 + 0.02 * std::max(area.length(), area.width()));
}

std::string WorkedGround::summary() const {
    const SoilState& soil = simulation_.state().soil;
    double lowest = 0;
    double highest = 0;
    double packed = 0;
    Soil::for_each_cell(soil, [&](const SoilSample& at) {
        lowest = std::min<double>(lowest, at.cell->level);
        highest = std::max<double>(highest, at.cell->level);
        packed = std::max<double>(packed, at.cell->compaction[0]);
    });
    if (packed == 0) {
        return "The run touched no soil.";
    }
    return fmt::format(
        "Ruts to {:.3f} m deep, berms to {:.3f} m high, compaction to {:.3f}{}.", std::abs(lowest), highest,
        packed,
        soil.tiles.reused() > 0
            ? fmt::format("; the ruts of {} tiles were forgotten, as the pool was full", soil.tiles.reused())
            : "");
}

} // namespace driveloop
