#include "tools/view/world/trails.h"

namespace driveloop {
namespace {

constexpr double stride = 0.25;      ///< m between stamps
constexpr double longest_stride = 5; ///< m; a wheel that seems to go farther has jumped
constexpr double least_rut = 0.002;  ///< m
constexpr std::size_t piece_stamps = 56;

/// One point across a trail, from its right. The berms are drawn in proportion, and are not the model's.
struct Rib {
    double widths; ///< to the left, in half widths
    double spread; ///< and further, in depths
    double height; ///< in depths
    double lean;   ///< of its normal, to the left
    double shade;  ///< of the ground's colour
    double opacity;
};

constexpr std::array<Rib, 8> ribs{{{-1.5, -1.6, 0, -0.2, 1.05, 0},
                                   {-1.15, -0.5, 0.25, 0, 1.1, 1},
                                   {-1, -0.15, -0.5, 1.6, 0.66, 1},
                                   {-0.85, 0, -1, 0.2, 0.72, 1},
                                   {0.85, 0, -1, -0.2, 0.72, 1},
                                   {1, 0.15, -0.5, -1.6, 0.66, 1},
                                   {1.15, 0.5, 0.25, 0, 1.1, 1},
                                   {1.5, 1.6, 0, 0.2, 1.05, 0}}};

} // namespace

void Trails::take_up(const Progress& now) {
    for (Piece& piece : pieces_) {
        if (std::erase_if(piece.stamps, [&](const Stamp& stamp) {
                return stamp.when.time > now.time || stamp.when.distance > now.distance;
            }) > 0) {
            piece.mesh.reset();
        }
    }
    pieces_.remove_if([](const Piece& piece) { return piece.stamps.empty(); });
    open_.clear();
}

void Trails::extend(Piece*& piece, const Progress& now, const Footfall& footfall) {
    const Vec3 run = piece != nullptr ? footfall.place - piece->stamps.back().footfall.place : Vec3{};
    const double gone = std::hypot(run.x, run.y);
    if (piece != nullptr && gone < stride) { // a wheel that spins digs in where it is
        if (double& depth = piece->stamps.back().footfall.sinkage; footfall.sinkage > depth + least_rut) {
            depth = footfall.sinkage;
            piece->mesh.reset();
        }
        return;
    }
    if (piece == nullptr || gone > longest_stride) {
        piece = &pieces_.emplace_back();
    } else if (piece->stamps.size() >= piece_stamps) {
        piece = &pieces_.emplace_back(Piece{{piece->stamps.back()}});
    }
    const GroundPoint below =
        landscape_->ground().at(footfall.place.x, footfall.place.y, footfall.place.z + footfall.sinkage);
    Stamp stamp{now, footfall, below.normal, landscape_->finish(below),
                piece->stamps.empty() ? 0 : piece->stamps.back().along + gone};
    stamp.footfall.place.z = below.height;
    piece->stamps.push_back(stamp);
    piece->mesh.reset();
}

void Trails::follow(const Progress& now, std::span<const Footfall> footfalls) {
    if (now.time < last_.time || now.distance < last_.distance) {
        take_up(now);
    }
    last_ = now;
    open_.resize(footfalls.size());
    for (std::size_t wheel = 0; wheel < footfalls.size(); ++wheel) {
        const Footfall& footfall = footfalls[wheel];
        if (footfall.loaded && (footfall.sinkage > least_rut || footfall.sliding > 0)) {
            extend(open_[wheel], now, footfall);
        } else {
            open_[wheel] = nullptr;
        }
    }
    for (; pieces_.size() > most_pieces; pieces_.pop_front()) {
        std::ranges::replace(open_, &pieces_.front(), nullptr);
    }
}

Mesh Trails::mesh_of(const std::vector<Stamp>& stamps) {
    constexpr double tread_pitch = 0.16; // m
    constexpr auto across = static_cast<std::uint32_t>(ribs.size());
    Mesh mesh(stamps.front().footfall.place);
    for (std::size_t i = 0; i < stamps.size() && stamps.size() > 1; ++i) {
        const auto& [when, footfall, normal, ground, along] = stamps[i];
        const Vec3 run = stamps[std::min(i + 1, stamps.size() - 1)].footfall.place -
                         stamps[i > 0 ? i - 1 : 0].footfall.place;
        const Vec3 left = norm(run) > 1e-6 ? normalised(cross(normal, run)) : no_rotation.y;
        const bool rut = footfall.sinkage > least_rut;
        for (const Rib& rib : ribs) {
            const bool floor = rib.height == -1;
            Finish finish{.alpha = static_cast<std::uint8_t>(rut     ? 255 * rib.opacity
                                                             : floor ? 170 * footfall.sliding
                                                                     : 0)};
            std::ranges::transform(ground.colour, finish.colour.begin(), [&](std::uint8_t part) {
                return static_cast<std::uint8_t>(std::min(part * (rut ? rib.shade : 0.45), 255.0));
            });
            const std::uint32_t last = mesh.add(
                footfall.place + (rib.widths * footfall.width / 2 + rib.spread * footfall.sinkage) * left +
                    rib.height * footfall.sinkage * normal,
                normalised(normal + rib.lean * clamp01(footfall.sinkage / 0.05) * left), finish,
                {along / tread_pitch, as_number(rut && floor)});
            if (i > 0 && &rib != ribs.data()) {
                mesh.join(last - across - 1, last - 1, last, last - across);
            }
        }
    }
    return mesh;
}

void Trails::show(Items& items) {
    for (Piece& piece : pieces_) {
        if (!piece.mesh) {
            piece.mesh = mesh_of(piece.stamps);
        }
        items.push_back({&*piece.mesh, Coat::rut});
    }
}

double Trails::length() const {
    double sum = 0;
    for (const Piece& piece : pieces_) {
        sum += piece.stamps.back().along - piece.stamps.front().along;
    }
    return sum;
}

} // namespace driveloop
