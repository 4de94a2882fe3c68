#include "rt_core/terrain/spline_road.h"

#include "rt_core/terrain/box_tree.h"
#include "rt_core/terrain/chord_index.h"

namespace driveloop {
namespace {

constexpr double plan_dot(const Vec3& a, const Vec3& b) noexcept {
    return a.x * b.x + a.y * b.y;
}

/// One span of a spline, against a parameter t that is near the distance along it.
struct Cubic {
    Vec3 start;
    Vec3 linear;
    Vec3 quadratic;
    Vec3 cubic;
    double length = 0;

    [[nodiscard]] Vec3 offset(double t) const noexcept { return t * (linear + t * (quadratic + t * cubic)); }
    [[nodiscard]] Vec3 tangent(double t) const noexcept {
        return linear + t * (2 * quadratic + 3 * t * cubic);
    }
    [[nodiscard]] Vec3 bend(double t) const noexcept { return 2 * quadratic + 6 * t * cubic; }
    [[nodiscard]] PlanPoint plan(double t) const noexcept {
        const Vec3 point = start + offset(t);
        return {point.x, point.y};
    }
};

/// The spline through the points, cut into spans of at most `longest` m.
std::vector<Cubic> spline_through(const std::vector<Vec3>& points, bool closed, double longest) {
    const std::size_t count = points.size();
    const std::size_t spans = closed ? count : count - 1;
    std::vector<double> lengths(spans);
    std::vector<Vec3> chords(spans); // per metre
    for (std::size_t i = 0; i < spans; ++i) {
        const Vec3 run = points[(i + 1) % count] - points[i];
        lengths[i] = std::sqrt(plan_dot(run, run));
        chords[i] = (1 / lengths[i]) * run;
    }
    // Each sweep at least halves the error, and one method then serves both open and closed lines.
    std::vector<Vec3> bends(count);
    for (int sweep = 0; sweep < 60; ++sweep) {
        for (std::size_t i = closed ? 0 : 1; i < spans; ++i) {
            const std::size_t before = (i + count - 1) % count;
            bends[i] = (0.5 / (lengths[before] + lengths[i])) *
                       (6 * (chords[i] - chords[before]) - lengths[before] * bends[before] -
                        lengths[i] * bends[(i + 1) % count]);
        }
    }
    std::vector<Cubic> pieces;
    for (std::size_t i = 0; i < spans; ++i) {
        const Vec3& next = bends[(i + 1) % count];
        const Cubic whole{points[i], chords[i] - (lengths[i] / 6) * (2 * bends[i] + next), 0.5 * bends[i],
                          (1 / (6 * lengths[i])) * (next - bends[i])};
        const int parts = static_cast<int>(std::ceil(lengths[i] / longest));
        const double length = lengths[i] / parts;
        for (int part = 0; part < parts; ++part) {
            const double t = part * length;
            pieces.push_back(
                {whole.start + whole.offset(t), whole.tangent(t), 0.5 * whole.bend(t), whole.cubic, length});
        }
    }
    return pieces;
}

/// Heights diffuse along the road, which leaves a steady grade and the ends of an open road as they are.
/// Each step is implicit in its own point, so that a short piece cannot make it unstable.
void smooth_heights(std::vector<Vec3>& points, const std::vector<Cubic>& pieces, double smoothing) {
    constexpr double spread = 4; // m², about the variance that a step adds
    const std::size_t count = points.size();
    const bool closed = count == pieces.size();
    std::vector<double> along(count); // the point's share of the way between its neighbours
    std::vector<double> pull(count);  // the share by which a step takes it to their chord
    for (std::size_t i = closed ? 0 : 1; i < pieces.size(); ++i) {
        const double behind = pieces[(i + count - 1) % count].length;
        const double ahead = pieces[i].length;
        along[i] = behind / (behind + ahead);
        pull[i] = spread / (spread + behind * ahead);
    }
    std::vector<double> heights(count + 2); // between copies of the last and the first
    std::vector<double> next = heights;
    std::ranges::transform(points, heights.begin() + 1, &Vec3::z);
    for (int step = static_cast<int>(square(smoothing) / 12 / spread); step > 0; --step) {
        heights.front() = heights[count];
        heights.back() = heights[1];
        for (std::size_t i = 0; i < count; ++i) {
            next[i + 1] = blend(heights[i + 1], blend(heights[i], heights[i + 2], along[i]), pull[i]);
        }
        heights.swap(next);
    }
    for (std::size_t i = 0; i < count; ++i) {
        points[i].z = heights[i + 1];
    }
}

std::vector<ChordIndex::Chord> chords_of(const std::vector<Cubic>& pieces) {
    std::vector<ChordIndex::Chord> chords(pieces.size());
    std::ranges::transform(pieces, chords.begin(), [](const Cubic& piece) {
        return ChordIndex::Chord{piece.plan(0), piece.plan(piece.length)};
    });
    return chords;
}

class SplineRoad final : public Layer {
public:
    explicit SplineRoad(SplineRoadSettings settings)
        : road_(std::move(settings)), pieces_(spline_through(road_.points, road_.closed, 2)),
          chords_(chords_of(pieces_), reach()),
          level_(road_.bank == 0 && road_.crown == 0 &&
                 std::ranges::all_of(road_.points, [](const Vec3& point) { return point.z == 0; })) {
        std::vector<PlanBox> boxes(pieces_.size());
        for (std::size_t i = 0; i < pieces_.size(); ++i) {
            boxes[i].include(pieces_[i].plan(0));
            boxes[i].include(pieces_[i].plan(pieces_[i].length));
        }
        tree_ = BoxTree(boxes, 2);
    }

    [[nodiscard]] PlanBox extent() const noexcept override { return tree_.box().widened(reach()); }

    [[nodiscard]] bool comes_near(PlanPoint place, double distance) const noexcept override {
        bool near = false;
        tree_.search([&](const PlanBox& box) { return !near && box.contains(place, reach() + distance); },
                     [&](std::size_t) { near = true; });
        return near;
    }

    [[nodiscard]] std::optional<LayerPoint> at(double x, double y) const noexcept override {
        const auto nearest = chords_.nearest({x, y});
        if (!nearest) {
            return std::nullopt;
        }
        Station station{nearest->chord, nearest->share * pieces_[nearest->chord].length};
        // The chords alone would leave steps at their joints, away from the centre line of a climbing bend.
        bool on_line = true;
        for (int round = 0; round < 3; ++round) {
            const Foot foot = foot_at(station, {x, y});
            on_line = advance(station, limited(plan_dot(foot.to_point, foot.tangent) * foot.gain, 2));
        }
        return surface(station, {x, y}, on_line);
    }

    [[nodiscard]] PlanPose start() const override {
        const Cubic& first = pieces_.front();
        return {first.start.x, first.start.y, math::atan2(first.linear.y, first.linear.x)};
    }

    [[nodiscard]] bool level() const noexcept { return level_; }

    [[nodiscard]] SplineRoadSettings finely() const {
        SplineRoadSettings road = road_;
        road.points.resize(pieces_.size());
        std::ranges::transform(pieces_, road.points.begin(), &Cubic::start);
        road.points.push_back(pieces_.back().start + pieces_.back().offset(pieces_.back().length));
        return road;
    }

private:
    struct Station {
        std::size_t piece = 0;
        double t = 0;
    };
    /// A point of the centre line, as seen from a place beside it.
    struct Foot {
        Vec3 to_point;
        Vec3 tangent;
        double gain = 0; ///< times the tangent, the change of t for each metre that the place moves
    };

    /// m from a chord within which the road may lie.
    [[nodiscard]] double reach() const noexcept { return road_.width / 2 + road_.verge + 0.5; }

    [[nodiscard]] Foot foot_at(Station station, PlanPoint p) const noexcept {
        const Cubic& piece = pieces_[station.piece];
        const Vec3 to_point = Vec3{p.x, p.y, 0} - piece.start - piece.offset(station.t);
        const Vec3 tangent = piece.tangent(station.t);
        return {to_point, tangent,
                1 / std::max(plan_dot(tangent, tangent) - plan_dot(to_point, piece.bend(station.t)), 0.05)};
    }

    /// Moves along the line, into a neighbouring piece at most. False if an end of the road stops it.
    bool advance(Station& station, double distance) const noexcept {
        const std::size_t count = pieces_.size();
        station.t += distance;
        if (station.t < 0 && (road_.closed || station.piece > 0)) {
            station.piece = (station.piece + count - 1) % count;
            station.t += pieces_[station.piece].length;
        } else if (station.t > pieces_[station.piece].length && (road_.closed || station.piece + 1 < count)) {
            station.t -= pieces_[station.piece].length;
            station.piece = (station.piece + 1) % count;
        }
        const double wanted = station.t;
        station.t = std::clamp(wanted, 0.0, pieces_[station.piece].length);
        return station.t == wanted;
    }

    [[nodiscard]] std::optional<LayerPoint> surface(Station station, PlanPoint p,
                                                    bool on_line) const noexcept {
        const auto [to_point, tangent, gain] = foot_at(station, p);
        const double distance = std::sqrt(plan_dot(to_point, to_point));
        const double outside = distance - road_.width / 2;
        if (outside > road_.verge) {
            return std::nullopt;
        }
        const Vec3 left =
            (1 / std::sqrt(plan_dot(tangent, tangent) + 1e-20)) * Vec3{-tangent.y, tangent.x, 0};
        const double across = plan_dot(to_point, left);
        const double cross_slope = road_.bank - std::copysign(road_.crown, across);
        const Vec3 slope = (on_line ? tangent.z * gain : 0) * tangent + cross_slope * left;
        LayerPoint point{cross_slope * across - to_point.z, slope.x, slope.y};
        if (outside > 0) {
            const double share = outside / road_.verge;
            const double rate = 6 * share * (1 - share) / (road_.verge * distance);
            point.fade = smooth_step(share);
            point.fade_slope = {rate * to_point.x, rate * to_point.y};
        }
        return point;
    }

    SplineRoadSettings road_;
    std::vector<Cubic> pieces_;
    ChordIndex chords_;
    bool level_;
    BoxTree tree_;
};

} // namespace

std::shared_ptr<const Layer> make_spline_road(const SplineRoadSettings& settings) {
    return std::make_shared<SplineRoad>(settings);
}

std::optional<SplineRoadSettings> road_of(const Layer& layer) {
    const auto* road = dynamic_cast<const SplineRoad*>(&layer);
    return road != nullptr ? std::optional(road->finely()) : std::nullopt;
}

bool is_level_road(const Layer& layer) noexcept {
    const auto* road = dynamic_cast<const SplineRoad*>(&layer);
    return road != nullptr && road->level();
}

std::vector<Vec3> follow_ground(const SplineRoadSettings& settings, double smoothing,
                                const std::function<double(PlanPoint)>& ground_height) {
    const std::vector<Cubic> pieces = spline_through(settings.points, settings.closed, 4);
    std::vector<Vec3> points;
    const auto add = [&](PlanPoint place) { points.push_back({place.x, place.y, ground_height(place)}); };
    for (const Cubic& piece : pieces) {
        add(piece.plan(0));
    }
    if (!settings.closed) {
        add(pieces.back().plan(pieces.back().length));
    }
    smooth_heights(points, pieces, smoothing);
    return points;
}

} // namespace driveloop
