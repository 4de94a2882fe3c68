#include "rt_core/terrain/crg/crg_road.h"

#include "rt_core/terrain/crg/crg_modifiers.h"

namespace driveloop {
namespace {

/// Rounding does not take a point on the grid's edge off it. In metres or in stations.
constexpr double edge_tolerance = 1e-7;

/// A coordinate brought back between the grid's edges.
struct Folded {
    double value = 0;
    double rate = 1; ///< its change with the coordinate
    bool outside = false;
};

Folded fold(double value, double low, double high, CrgBorder border) noexcept {
    const double nearest = std::min(high, std::max(low, value));
    if (std::abs(value - nearest) <= edge_tolerance) {
        return {nearest};
    }
    if (border != CrgBorder::repeat && border != CrgBorder::reflect) {
        return {nearest, 0, true};
    }
    const double range = high - low;
    const double period = border == CrgBorder::reflect ? 2 * range : range;
    const double phase = std::max(0.0, value - low - period * std::floor((value - low) / period));
    return phase > range ? Folded{std::max(low, low + period - phase), -1, true}
                         : Folded{low + phase, 1, true};
}

/// Whether a point past this border has a height of its own, and not that of a point on the grid.
bool extends(const Folded& folded, CrgBorder border) noexcept {
    return folded.outside && border != CrgBorder::repeat && border != CrgBorder::reflect;
}

/// The left one of the two long sections that v lies between.
std::vector<double>::const_iterator section_left_of(const CrgGrid& grid, double v) noexcept {
    if (!grid.numbered) {
        return std::upper_bound(grid.v.begin() + 1, grid.v.end() - 1, v);
    }
    const auto gaps = static_cast<double>(grid.v.size() - 1);
    const double place = gaps * (v - grid.v.front()) / (grid.v.back() - grid.v.front());
    return grid.v.begin() + 1 + static_cast<std::ptrdiff_t>(std::min(place, gaps - 1));
}

double position_of(const CrgAnchor& anchor, double low, double high, double fallback) {
    if (anchor.fraction) {
        return blend(low, high, *anchor.fraction) + anchor.offset;
    }
    return anchor.absolute.value_or(fallback + anchor.offset);
}

/// The standard takes the header's headings within half a metre of the line's ends.
double heading_at(const CrgGrid& grid, double station) {
    const auto last = static_cast<double>(grid.headings.size() - 1);
    const double margin = std::max(std::floor(0.5 / grid.increment), 1.0);
    const double interval = std::clamp(std::floor(station), 0.0, last - 1);
    if (interval < margin) {
        return grid.start_heading;
    }
    return interval + margin > last ? grid.end_heading.value_or(grid.headings.back())
                                    : grid.headings[static_cast<std::size_t>(interval) + 1];
}

} // namespace

CrgRoad::CrgRoad(CrgData data)
    : grid_(std::move(data.grid)), options_(data.options),
      last_station_(static_cast<double>(grid_.headings.size() - 1)) {
    reshape(grid_, data.modifiers);
    line_heights_ = line_heights(grid_);
    place(data.modifiers);
    const auto include = [&](double station) {
        for (const double v : {grid_.v.front(), grid_.v.back()}) {
            const Vec3 corner = line_.point_at(station, v);
            extent_.include(PlanPoint{corner.x, corner.y});
        }
    };
    for (std::size_t i = 0; i < line_heights_.size(); ++i) {
        include(static_cast<double>(i));
    }
    include(line_.first_station());
    include(line_.last_station());
    extent_ = extent_.widened(1e-3);
}

void CrgRoad::place(const CrgModifiers& modifiers) {
    std::vector<Vec3> nodes = line_nodes(grid_);
    const Vec3 start{grid_.start_x, grid_.start_y, 0};
    Vec3 pivot = Vec3{modifiers.centre_x.value_or(start.x), modifiers.centre_y.value_or(start.y), 0} - start;
    PlanPose target{start.x + pivot.x + modifiers.x, start.y + pivot.y + modifiers.y, modifiers.heading};
    double lift = modifiers.z;
    if (modifiers.by_point) {
        const ReferenceLine line(nodes, grid_.increment, options_.closed);
        const double u = position_of(modifiers.u, grid_.start_u, grid_.start_u + length(), grid_.start_u);
        const double station = line.on_first_lap((u - grid_.start_u) / grid_.increment);
        const double v = position_of(modifiers.v, grid_.v.front(), grid_.v.back(), 0);
        pivot = line.point_at(station, v);
        target = {modifiers.x, modifiers.y, modifiers.heading - heading_at(grid_, station)};
        lift -= relief(station, v).height;
    }
    const PlanFrame frame(target);
    for (Vec3& node : nodes) {
        const PlanPoint placed = frame.to_world({node.x - pivot.x, node.y - pivot.y});
        node = {placed.x, placed.y, 0};
    }
    line_ = ReferenceLine(std::move(nodes), grid_.increment, options_.closed);

    // The line is what smoothing fades to, so it matters that a line without heights of its own stays at
    // zero.
    const bool line_has_heights = grid_.start_z || !grid_.slopes.empty();
    grid_lift_ = line_has_heights ? 0 : lift;
    for (double& height : line_heights_) {
        height += lift - grid_lift_;
    }
}

CrgRoad::Relief CrgRoad::on_grid(double station, double v, double banked_v, bool with_grid) const noexcept {
    const auto i = static_cast<std::size_t>(std::min(station, last_station_ - 1));
    const double along = station - static_cast<double>(i);
    const double banking = blend(grid_.bankings[i], grid_.bankings[i + 1], along);
    const double rise = line_heights_[i + 1] - line_heights_[i];
    Relief sum{line_heights_[i] + along * rise + banking * banked_v,
               rise + (grid_.bankings[i + 1] - grid_.bankings[i]) * banked_v, banked_v == v ? banking : 0};
    if (!with_grid) {
        return sum;
    }
    const auto left = section_left_of(grid_, v);
    const double per_metre = 1 / (left[0] - left[-1]);
    const double across = (v - left[-1]) * per_metre;
    const std::size_t near = i * grid_.v.size() + static_cast<std::size_t>(left - grid_.v.begin());
    const std::size_t far = near + grid_.v.size();
    const std::vector<float>& z = grid_.heights;
    const double on_right = blend(z[near - 1], z[far - 1], along);
    const double on_left = blend(z[near], z[far], along);
    sum.height += grid_lift_ + blend(on_right, on_left, across);
    sum.by_station += blend(z[far - 1] - z[near - 1], z[far] - z[near], across);
    sum.by_v += (on_left - on_right) * per_metre;
    return sum;
}

// Where the modes of u and v meet, and where a border's offset counts, this follows the reference library.
CrgRoad::Relief CrgRoad::bordered(double station, double v) const noexcept {
    const Folded along = fold(station, 0, last_station_, options_.border_u);
    const Folded across = fold(v, grid_.v.front(), grid_.v.back(), options_.border_v);
    const bool past_end = extends(along, options_.border_u);
    const bool past_side = extends(across, options_.border_v);
    const bool zero_side = past_side && options_.border_v == CrgBorder::zero;
    const double offset =
        (along.outside ? options_.border_offset_u : 0) + (across.outside ? options_.border_offset_v : 0);
    if (past_end ? options_.border_u == CrgBorder::zero : zero_side) {
        return {offset};
    }
    const double banked_v =
        grid_.numbered || !across.outside ? across.value : std::clamp(v, grid_.v.front(), grid_.v.back());
    const Relief inside = on_grid(along.value, across.value, banked_v, !zero_side);
    return {inside.height + (past_end || past_side ? offset : 0), along.rate * inside.by_station,
            across.rate * inside.by_v};
}

CrgRoad::Relief CrgRoad::relief(double station, double v) const noexcept {
    const Relief rough = bordered(station, v);
    if (options_.smooth_start == 0 && options_.smooth_end == 0) {
        return rough;
    }
    const Folded along = fold(station, 0, last_station_, options_.border_u);
    const auto faded = [&](double share, double share_by_station, double base) {
        return Relief{blend(base, rough.height, share),
                      share * rough.by_station + along.rate * share_by_station * (rough.height - base),
                      share * rough.by_v};
    };
    if (const double zone = options_.smooth_end / grid_.increment; last_station_ - along.value < zone) {
        return faded((last_station_ - along.value) / zone, -1 / zone, line_heights_.back());
    }
    if (const double zone = options_.smooth_start / grid_.increment; along.value < zone) {
        return faded(along.value / zone, 1 / zone, line_heights_.front());
    }
    return rough;
}

LayerPoint CrgRoad::point(const RoadPlace& place) const noexcept {
    const auto [height, by_station, by_v] = relief(place.station, place.v);
    const Vec3 slope = by_station * place.station_gradient + by_v * place.v_gradient;
    return {height, slope.x, slope.y};
}

std::optional<LayerPoint> CrgRoad::at(double x, double y) const noexcept {
    const RoadPlace place = line_.locate({x, y, 0});
    const bool on_road =
        !fold(place.station, line_.first_station(), line_.last_station(), CrgBorder::keep).outside &&
        !fold(place.v, grid_.v.front(), grid_.v.back(), CrgBorder::keep).outside;
    return on_road ? std::optional(point(place)) : std::nullopt;
}

std::optional<LayerPoint> CrgRoad::beyond(double x, double y) const noexcept {
    return point(line_.locate({limited(x, world_reach), limited(y, world_reach), 0}));
}

double CrgRoad::standing_place(double station) const {
    constexpr double half_width = 1.5; // m: the widest road vehicle's, and room for its tyres to envelop
    constexpr int trials = 50;
    // The mean of the slopes across, whichever way they lean.
    const auto is_too_steep = [&](double v, double most) {
        constexpr int strips = 6;
        const auto height = [&](int strip) {
            return relief(station, v + half_width * (2.0 * strip / strips - 1)).height;
        };
        double rise = 0;
        for (int strip = 0; strip < strips; ++strip) {
            rise += std::abs(height(strip + 1) - height(strip));
        }
        return rise > 2 * half_width * most;
    };
    const double middle = (grid_.v.front() + grid_.v.back()) / 2;
    const double stride = (grid_.v.back() + half_width - middle) / trials;
    for (int i = 1; i <= trials && is_too_steep(middle, 0.6); ++i) {
        for (const double v : {middle - i * stride, middle + i * stride}) {
            if (!is_too_steep(v, 0.02)) {
                return v;
            }
        }
    }
    return middle;
}

PlanPose CrgRoad::start() const {
    constexpr double run_in = 3; // m, so that a car's rear wheels are on the road too
    const double station = std::min(run_in / grid_.increment, last_station_ / 2);
    const Vec3 middle = line_.point_at(station, standing_place(station));
    const Vec3 along = line_.direction_at(station);
    return {middle.x, middle.y, math::atan2(along.y, along.x)};
}

} // namespace driveloop
