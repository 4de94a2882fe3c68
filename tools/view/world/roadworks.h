#pragma once

#include "tools/view/world/landscape.h"
#include "tools/view/world/lettering.h"

namespace driveloop {

struct LessonSettings;
struct SplineRoadSettings;

/// All that is built on the ground and never moves: paint, kerbs, bridges, marker posts and signs.
class Roadworks {
public:
    /// `lesson` may be null. The landscape must outlive it.
    Roadworks(const Landscape& landscape, const GroundSettings& ground, const Appearance& appearance,
              const LessonSettings* lesson, Lettering lettering);

    void show(Items& items) const;

private:
    /// A line whose points are at most a few metres apart. Each lies at about the height of its ground.
    void paint_line(const std::vector<Vec3>& line, const Marking& style);
    void paint_marking(const Marking& marking);
    void paint_areas(const LessonSettings& lesson);
    void mark_road(const std::vector<Vec3>& line, const SplineRoadSettings& road, int lanes);
    void add_posts(const std::vector<Vec3>& line, double offset);
    void add_bridge(const std::vector<Vec3>& line, const SplineRoadSettings& road, const Finish& finish);
    void add_kerb(const PlacedLayer& placed, const Finish& finish);
    void add_sign(const Sign& sign);

    const Landscape* landscape_;
    Lettering lettering_;
    Plots paving_, paint_, solids_, words_;
};

} // namespace driveloop
