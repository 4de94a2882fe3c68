#include "rt_core/contact/ground_profile.h"

namespace driveloop {
namespace {

/// Of the radius. Lower edges are taken as a ramp from one station to the next.
constexpr double least_edge = 0.03;
/// Of the radius. Lower edges that are not upright are taken as square to the wheel.
constexpr double least_slanting_edge = 0.1;

struct Sample {
    double at = 0; ///< m along the line sampled
    double height = 0;
    double slope = 0;  ///< along the line
    double across = 0; ///< slope to its left

    /// How far another lies below this one's tangent.
    [[nodiscard]] double overhang(const Sample& other) const noexcept {
        return height + slope * (other.at - at) - other.height;
    }
};

/// Tells the obstacles around a wheel on soil from the soil. They are hard ground that stands out of the
/// soil's plane, and banks of soil too high and steep to cut into.
struct Sieve {
    GroundPart part;
    Vec3 foot; ///< on the soil, world frame
    Vec3 normal;
    double radius;
    bool met_obstacle = false;

    void sift(const Vec3& place, GroundPoint& point) noexcept {
        const double plane =
            foot.z - (normal.x * (place.x - foot.x) + normal.y * (place.y - foot.y)) / normal.z;
        const bool stands_out = point.soil ? point.height > std::max(plane + radius, place.z) - 0.3 * radius
                                           : point.height > plane + least_edge * radius;
        met_obstacle = met_obstacle || stands_out;
        if (stands_out == (part == GroundPart::bed)) {
            // No wheel sinks by its whole diameter, so an obstacle's sides go down as far as they can be met.
            point.height = stands_out ? plane : plane - 2 * radius;
            point.normal = normal;
        }
    }
};

/// Samples the ground along a level line, below any bridge over the wheel.
struct Probe {
    const Ground* ground;
    Vec3 origin; ///< at the hub's height
    Vec3 direction;
    Sieve* sieve; ///< null on hard ground

    [[nodiscard]] Vec3 left() const noexcept { return {-direction.y, direction.x, 0}; }
    [[nodiscard]] Sample read(const GroundPoint& point, double at) const noexcept {
        const double scale = -1 / point.normal.z;
        return {at, point.height, scale * dot(point.normal, direction), scale * dot(point.normal, left())};
    }
    [[nodiscard]] Sample sample(double at, double aside = 0) const noexcept {
        const Vec3 place = origin + at * direction + aside * left();
        GroundPoint point = ground->at(place.x, place.y, place.z);
        if (sieve != nullptr) {
            sieve->sift(place, point);
        }
        return read(point, at);
    }
};

/// The samples from a high one to a low one, which close in on where the high surface breaks off.
struct Edge {
    std::array<Sample, GroundProfile::halvings + 2> samples;
    std::size_t brink = 0; ///< the last that is on the high surface
};

/// Each halving keeps the half in which the ground falls further below its tangent.
Edge trace_edge(const Probe& probe, const Sample& high, const Sample& low) noexcept {
    Edge edge;
    edge.samples.front() = high;
    edge.samples.back() = low;
    for (std::size_t below = edge.samples.size() - 1; below - edge.brink > 1;) {
        const Sample& upper = edge.samples[edge.brink];
        const Sample& lower = edge.samples[below];
        const Sample middle = probe.sample((upper.at + lower.at) / 2);
        edge.samples[upper.overhang(middle) < middle.overhang(lower) ? ++edge.brink : --below] = middle;
    }
    return edge;
}

/// Metres forward per metre to the left, of an upright face: where it leaves a half circle about its brink.
double slant_of_cliff(const Probe& probe, const Sample& brink, const Sample& below, double reach) noexcept {
    const double downward = below.at > brink.at ? 1 : -1;
    const double half_drop = brink.overhang(below) / 2;
    // t is the tangent of half the angle from the left towards the low side. No trial is at zero, so that a
    // square edge, which ends up there, is not decided by rounding.
    constexpr int steps = 64;
    int on_top = -steps;
    int off_top = steps;
    while (off_top - on_top > 1) {
        const int middle = (on_top + off_top) / 2;
        const double t = (middle - 0.5) / steps;
        const double aside = reach * (1 - t * t) / (1 + t * t);
        const Sample sample = probe.sample(brink.at + downward * reach * 2 * t / (1 + t * t), aside);
        (brink.overhang(sample) + brink.across * aside < half_drop ? on_top : off_top) = middle;
    }
    const double t = limited(static_cast<double>(on_top) / steps, 0.95);
    return downward * 2 * t / (1 - t * t);
}

/// Metres forward per metre to the left that an edge runs.
double slant_of(const Probe& probe, const Edge& edge, double radius) noexcept {
    const Sample& brink = edge.samples[edge.brink];
    const Sample& below = edge.samples[edge.brink + 1];
    if (brink.overhang(below) > least_edge * radius) {
        return slant_of_cliff(probe, brink, below, radius / 8);
    }
    // Where two faces meet at a clear angle, it runs along both.
    const double bend = below.slope - brink.slope;
    const bool clear =
        std::abs(bend) > 0.5 && brink.height - edge.samples.back().height > least_slanting_edge * radius;
    return clear ? limited((brink.across - below.across) / bend, 20) : 0;
}

using Stations = std::array<Sample, GroundProfile::station_count>;

/// The intervals, each by its first station, in which the ground breaks off; the nearest to the hub first.
std::array<std::size_t, GroundProfile::most_edges> nearest_edges(const Stations& stations,
                                                                 const WheelPose& wheel) noexcept {
    std::array<std::size_t, GroundProfile::most_edges> nearest{stations.size(), stations.size()};
    // The tyre gives way by less than half its radius, so nothing further off can touch it.
    std::array<double, GroundProfile::most_edges> distances{square(1.5 * wheel.radius),
                                                            square(1.5 * wheel.radius)};
    for (std::size_t i = 0; i + 1 < stations.size(); ++i) {
        const bool rises = stations[i + 1].height > stations[i].height;
        const Sample& high = stations[rises ? i + 1 : i];
        if (high.overhang(stations[rises ? i : i + 1]) < least_edge * wheel.radius) {
            continue;
        }
        const double distance = square(std::max({stations[i].at, -stations[i + 1].at, 0.0})) +
                                square(std::max(wheel.hub.z - high.height, 0.0));
        if (distance < distances[0]) {
            nearest = {i, nearest[0]};
            distances = {distance, distances[0]};
        } else if (distance < distances[1]) {
            nearest[1] = i;
            distances[1] = distance;
        }
    }
    return nearest;
}

/// The nearest point on the parts of an edge that are steeper than 45°.
std::optional<SideFace> face_of(const Edge& edge, const WheelPose& wheel, const Probe& probe) noexcept {
    const Vec3 middle = wheel.foot() + wheel.shoulder * wheel.axes.z;
    const PlanPoint centre{dot(middle - probe.origin, probe.direction), middle.z};
    std::optional<SideFace> face;
    for (std::size_t i = 0; i + 1 < edge.samples.size(); ++i) {
        const PlanPoint top{edge.samples[i].at, edge.samples[i].height};
        const PlanPoint bottom{edge.samples[i + 1].at, edge.samples[i + 1].height};
        if (top.y - bottom.y <= std::abs(top.x - bottom.x)) {
            continue;
        }
        const double share = share_along(top, bottom, centre);
        const Vec3 away = (centre.x - blend(top.x, bottom.x, share)) * probe.direction +
                          Vec3{0, 0, centre.y - blend(top.y, bottom.y, share)};
        const double distance = norm(away) + 1e-12;
        if (!face || wheel.shoulder - distance > face->depth) {
            face = {(1 / distance) * transposed_times(wheel.axes, away), wheel.shoulder - distance};
        }
    }
    return face;
}

struct CrossSection {
    double slope = 0; ///< rise per metre to the left
    std::optional<SideFace> face;
};

CrossSection look_across(const Probe& probe, const GroundPoint& below, const WheelPose& wheel) noexcept {
    const Sample middle = probe.read(below, 0);
    const Sample left = probe.sample(wheel.shoulder);
    const Sample right = probe.sample(-wheel.shoulder);
    // This mean leans to the lesser slope: it is a plane's own, and takes little notice of a step or a stone.
    const double to_left = (left.height - middle.height) / wheel.shoulder;
    const double to_right = (middle.height - right.height) / wheel.shoulder;
    const double slope =
        to_left * to_right * (to_left + to_right) / (square(to_left) + square(to_right) + 1e-30);
    const Sample& high = to_left + to_right > 0 ? left : right;
    if (high.height - middle.height - slope * high.at < least_edge * wheel.radius) {
        return {slope};
    }
    return {slope, face_of(trace_edge(probe, high, middle), wheel, probe)};
}

/// Carries samples sideways along the ground onto the wheel's plane.
class Projection {
public:
    /// `sideways` is the ground's direction across the wheel, in the world frame.
    Projection(const WheelPose& wheel, const Probe& probe, const Vec3& sideways) noexcept
        : up_(transposed_times(wheel.axes, {0, 0, 1})),
          origin_(transposed_times(wheel.axes, probe.origin - wheel.hub)), hub_height_(wheel.hub.z) {
        const Vec3 own = transposed_times(wheel.axes, sideways);
        z_by_y_ = own.z / std::max(own.y, 0.05);
    }

    ProfileVertex operator()(const Sample& sample) const noexcept {
        const Vec3 point = origin_ + (sample.height - hub_height_) * up_;
        return {sample.at, point.z - point.y * z_by_y_, 0, z_by_y_};
    }

private:
    Vec3 up_;
    Vec3 origin_;
    double hub_height_;
    double z_by_y_ = 0;
};

} // namespace

GroundProfile::GroundProfile(const Ground& ground, const WheelPose& wheel, double phase,
                             GroundPart part) noexcept {
    const Vec3 foot = wheel.foot();
    const Vec3 origin{foot.x, foot.y, wheel.hub.z};
    below_ = ground.at(foot.x, foot.y, wheel.hub.z);
    Sieve sieve{part, {foot.x, foot.y, below_.height}, below_.normal, wheel.radius};
    const bool sifts = below_.soil && part != GroundPart::all;
    const Probe along{&ground, origin, wheel.axes.x, sifts ? &sieve : nullptr};
    GroundPoint middle = below_;
    if (sifts) {
        sieve.sift(origin, middle);
    }
    const CrossSection across = look_across({&ground, origin, along.left(), along.sieve}, middle, wheel);
    // The soil beside a wheel is shoved away, not climbed.
    side_face_ = sifts && part == GroundPart::bed ? std::nullopt : across.face;

    Stations stations;
    const double spacing = wheel.radius / stations_per_radius;
    for (std::size_t i = 0; i < stations.size(); ++i) {
        stations[i] = along.sample((static_cast<double>(i) - phase) * spacing - wheel.radius);
    }
    const auto edges = nearest_edges(stations, wheel);
    const Projection project(wheel, along, along.left() + Vec3{0, 0, across.slope});
    vertices_[count_++] = project(stations[0]);
    for (std::size_t i = 0; i + 1 < stations.size(); ++i) {
        if (std::ranges::find(edges, i) == edges.end()) {
            vertices_[count_++] = project(stations[i + 1]);
            continue;
        }
        const bool rises = stations[i + 1].height > stations[i].height;
        const Edge edge = trace_edge(along, stations[rises ? i + 1 : i], stations[rises ? i : i + 1]);
        const double slant = slant_of(along, edge, wheel.radius);
        // The edge's first sample is the last vertex again.
        --count_;
        for (std::size_t k = 0; k < edge.samples.size(); ++k) {
            ProfileVertex vertex = project(edge.samples[rises ? edge.samples.size() - 1 - k : k]);
            vertex.x_by_y = slant;
            vertex.z_by_y += slant * edge.samples[edge.brink].slope;
            vertices_[count_++] = vertex;
        }
    }
    has_obstacles_ = sieve.met_obstacle;
}

} // namespace driveloop
