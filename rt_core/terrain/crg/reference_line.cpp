#include "rt_core/terrain/crg/reference_line.h"

#include "rt_core/math/scalar.h"

namespace driveloop {
namespace {

/// m. Where two stretches of road are equally near to within this, either may be taken.
constexpr double straight_enough = 0.02;

constexpr Vec3 left_of(const Vec3& direction) noexcept {
    return {-direction.y, direction.x, 0};
}

} // namespace

ReferenceLine::ReferenceLine(std::vector<Vec3> nodes, double increment, bool closed)
    : nodes_(std::move(nodes)), increment_(increment), lap_end_(static_cast<double>(last_node())) {
    build_index();
    if (closed) {
        close();
    }
}

double ReferenceLine::Piece::share(const Vec3& point) const noexcept {
    return clamp01(dot(point - start, chord) * inverse_length2);
}

double ReferenceLine::Piece::distance(const Vec3& point) const noexcept {
    return norm(point - start - share(point) * chord);
}

void ReferenceLine::build_index() {
    struct Waiting {
        std::uint32_t first;
        std::uint32_t last;
        std::size_t whole; ///< the piece whose second half this is
    };
    std::vector<Waiting> waiting;
    std::uint32_t first = 0;
    auto last = static_cast<std::uint32_t>(last_node());
    while (true) {
        const Vec3 chord = nodes_[last] - nodes_[first];
        Piece piece{first, last, 0, 0, nodes_[first], chord, 1 / (dot(chord, chord) + 1e-20)};
        for (std::uint32_t i = first + 1; i < last; ++i) {
            piece.radius = std::max(piece.radius, piece.distance(nodes_[i]));
        }
        pieces_.push_back(piece);
        if (piece.radius > straight_enough) {
            const std::uint32_t middle = first + (last - first) / 2;
            waiting.push_back({middle, last, pieces_.size() - 1});
            last = middle;
            continue;
        }
        if (waiting.empty()) {
            return;
        }
        first = waiting.back().first;
        last = waiting.back().last;
        pieces_[waiting.back().whole].second_half = static_cast<std::uint32_t>(pieces_.size());
        waiting.pop_back();
    }
}

// The standard closes a line whose ends face each other within 60°: where their continuations cross, or
// half-way if they do not.
void ReferenceLine::close() {
    const Vec3 in = normalised(tangent(0));
    const Vec3 out = normalised(tangent(last_node()));
    const Vec3 gap = nodes_.front() - nodes_.back();
    closed_ = dot(in, out) > 0.5 && dot(gap, in) > 0 && dot(gap, out) > 0;
    if (!closed_) {
        return;
    }
    double before = dot(gap, out) / 2;
    double after = dot(gap, in) / 2;
    if (const double turn = cross(out, in).z; std::abs(turn) > 1e-4) {
        const double to_start = cross(out, gap).z / turn;
        const double from_end = cross(gap, in).z / turn;
        if (to_start >= 0 && from_end >= 0) {
            before = to_start;
            after = from_end;
        }
    }
    lap_start_ = -before / increment_;
    lap_end_ += after / increment_;
}

double ReferenceLine::on_first_lap(double station) const noexcept {
    const double lap = lap_end_ - lap_start_;
    return closed_ ? station - lap * std::floor((station - lap_start_) / lap) : station;
}

std::size_t ReferenceLine::interval_of(double station) const noexcept {
    return station > 0 ? static_cast<std::size_t>(std::min(station, static_cast<double>(last_node() - 1)))
                       : 0;
}

Vec3 ReferenceLine::tangent(std::size_t node) const noexcept {
    return nodes_[std::min(node + 1, last_node())] - nodes_[std::max<std::size_t>(node, 1) - 1];
}

bool ReferenceLine::has_passed(const Vec3& point, std::size_t node) const noexcept {
    return dot(point - nodes_[node], tangent(node)) >= 0;
}

Vec3 ReferenceLine::direction_at(double station) const noexcept {
    const std::size_t i = interval_of(station);
    return normalised(nodes_[i + 1] - nodes_[i]);
}

Vec3 ReferenceLine::point_at(double station, double v) const noexcept {
    const std::size_t i = interval_of(station);
    const Vec3 along = direction_at(station);
    const double share = station - static_cast<double>(i);
    if (share < 0 || share > 1) {
        return nodes_[i] + share * (nodes_[i + 1] - nodes_[i]) + v * left_of(along);
    }
    const auto on_section = [&](std::size_t node) {
        return nodes_[node] + (v / dot(tangent(node), along)) * left_of(tangent(node));
    };
    return (1 - share) * on_section(i) + share * on_section(i + 1);
}

// Depth first and the nearer half first, passing over every piece that cannot hold anything nearer.
std::size_t ReferenceLine::near_interval(const Vec3& point) const noexcept {
    struct Visit {
        std::uint32_t piece;
        double distance; ///< from its chord
    };
    std::array<Visit, 34> stack; // NOLINT(*-member-init): one for each halving of a 32-bit count
    stack[0] = {0, 0};
    Visit best{0, unlimited};
    for (std::size_t size = 1; size > 0;) {
        const Visit visit = stack[--size];
        const Piece& piece = pieces_[visit.piece];
        if (piece.second_half == 0) {
            best = visit.distance < best.distance ? visit : best;
        } else if (visit.distance - piece.radius < best.distance) {
            const Visit a{visit.piece + 1, pieces_[visit.piece + 1].distance(point)};
            const Visit b{piece.second_half, pieces_[piece.second_half].distance(point)};
            const bool a_first = a.distance - pieces_[a.piece].radius < b.distance - pieces_[b.piece].radius;
            stack[size++] = a_first ? b : a;
            stack[size++] = a_first ? a : b;
        }
    }
    const Piece& piece = pieces_[best.piece];
    return interval_of(piece.first + piece.share(point) * (piece.last - piece.first));
}

// Doubling strides find a cross section on each side of the point, and halving finds the two nearest.
std::size_t ReferenceLine::holding_interval(const Vec3& point, std::size_t guess) const noexcept {
    std::size_t behind = guess;
    std::size_t ahead = guess + 1;
    for (std::size_t stride = 1; ahead < last_node() && has_passed(point, ahead); stride *= 2) {
        behind = ahead;
        ahead = std::min(ahead + stride, last_node());
    }
    for (std::size_t stride = 1; behind > 0 && !has_passed(point, behind); stride *= 2) {
        ahead = behind;
        behind -= std::min(stride, behind);
    }
    while (ahead - behind > 1) {
        const std::size_t middle = (ahead + behind) / 2;
        (has_passed(point, middle) ? behind : ahead) = middle;
    }
    return behind;
}

RoadPlace ReferenceLine::from_end(const Vec3& point, std::size_t node) const noexcept {
    const Vec3 along = normalised(tangent(node));
    const Vec3 offset = point - nodes_[node];
    return {static_cast<double>(node) + dot(offset, along) / increment_, dot(offset, left_of(along)),
            (1 / increment_) * along, left_of(along)};
}

RoadPlace ReferenceLine::locate(const Vec3& point) const noexcept {
    const std::size_t i = holding_interval(point, near_interval(point));
    const Vec3 chord = nodes_[i + 1] - nodes_[i];
    // How many of the interval's lengths the point is past its first cross section, and short of its second.
    const Vec3 past_gradient = (1 / dot(tangent(i), chord)) * tangent(i);
    const Vec3 short_gradient = (-1 / dot(tangent(i + 1), chord)) * tangent(i + 1);
    const double past = dot(point - nodes_[i], past_gradient);
    const double short_of = dot(point - nodes_[i + 1], short_gradient);
    if (past < 0 || short_of < 0) {
        const RoadPlace place = from_end(point, past < 0 ? 0 : last_node());
        const bool on_next_lap = closed_ && (place.station < lap_start_ || place.station > lap_end_);
        return on_next_lap ? from_end(point, past < 0 ? last_node() : 0) : place;
    }
    const double scale = 1 / (past + short_of + 1e-30);
    const Vec3 left = left_of(normalised(chord));
    return {static_cast<double>(i) + past * scale, dot(point - nodes_[i], left),
            square(scale) * (short_of * past_gradient - past * short_gradient), left};
}

} // namespace driveloop
