#include "tools/view/world/woods.h"

#include "tools/view/draw/patterns.h"

namespace driveloop {
namespace {

constexpr double clearing = 6; ///< m, the side of the squares that are kept clear
constexpr double spacing = 10; ///< m between the places where a tree may stand
constexpr int places = 24;     ///< along the side of a stand
constexpr double stand_side = spacing * places;
constexpr double range = 900; ///< m

std::int64_t below(double value) {
    return static_cast<std::int64_t>(std::floor(value));
}

PlanBox texels_of(Foliage picture) {
    constexpr double share = 1.0 / static_cast<int>(Foliage::count);
    return {{share * static_cast<int>(picture), 0}, {share * (static_cast<int>(picture) + 1), 1}};
}

/// `chance` gives a new number from 0 to 1 each time.
template <typename Chance>
void add_tree(Mesh& mesh, const Vec3& foot, bool conifers, Chance chance) {
    const double kind = chance();
    const Foliage picture = kind < 0.22   ? Foliage::bush
                            : conifers    ? Foliage::spruce
                            : kind < 0.75 ? Foliage::oak
                                          : Foliage::poplar;
    const bool bush = picture == Foliage::bush;
    const double size = (bush ? 4 : 12) * (0.7 + 0.6 * chance());
    const auto shade = [&](double least) { return static_cast<std::uint8_t>(blend(least, 255, chance())); };
    const Finish tint{{shade(190), shade(215), shade(190)}};
    const double turn = chance();
    for (int sheet = 0; sheet < 3; ++sheet) {
        const Vec3 across = size * turned_by({0, 0, math::pi * (turn + sheet / 3.0)}).x;
        mesh.add_picture(foot - 0.5 * across - Vec3{0, 0, (bush ? 0.3 : 0.02) * size}, across, {0, 0, size},
                         texels_of(picture), tint);
    }
    const double crown = size * (bush || picture == Foliage::oak ? 0.85 : 0.45); // for those who look down
    mesh.add_picture(foot + Vec3{-crown / 2, -crown / 2, (bush ? 0.3 : 0.5) * size}, {crown, 0, 0},
                     {0, crown, 0}, texels_of(Foliage::bush), tint);
}

Panels lamp_mast() {
    constexpr Finish steel{{165, 170, 175}, Sheen::paint};
    Panels mast = lathe({{0.2, 0}, {0.1, 14}}, 6, steel);
    append(mast, lathe({{0.6, -0.2}, {0.6, 0.9}, {0, 0.9}}, 8, {{215, 180, 40}}));
    append(mast, block({-0.3, -1.3, 13.9}, {0.3, 1.3, 14.15}, {{235, 235, 225}, Sheen::head_lamp}));
    return mast;
}

} // namespace

Woods::Woods(const Landscape& landscape, double density)
    : landscape_(&landscape), density_(density), leaves_(foliage_texture()) {}

void Woods::keep_clear(PlanPoint place, double radius) {
    radius = std::min(radius, 300.0);
    for (auto row = below((place.y - radius) / clearing); row <= below((place.y + radius) / clearing);
         ++row) {
        for (auto column = below((place.x - radius) / clearing);
             column <= below((place.x + radius) / clearing); ++column) {
            cleared_.emplace(column, row);
        }
    }
}

bool Woods::is_open(PlanPoint place, std::uint8_t grain, double margin) const {
    constexpr std::array<PlanPoint, 9> around{
        {{0, 0}, {1, 0}, {-1, 0}, {0, 1}, {0, -1}, {0.5, 0.5}, {-0.5, 0.5}, {0.5, -0.5}, {-0.5, -0.5}}};
    return !cleared_.contains({below(place.x / clearing), below(place.y / clearing)}) &&
           !landscape_->photographed(place) && std::ranges::all_of(around, [&](PlanPoint way) {
               return landscape_
                          ->finish(
                              landscape_->ground().at(place.x + margin * way.x, place.y + margin * way.y))
                          .alpha == grain;
           });
}

Woods::Stand Woods::plant(Square square) const {
    const Vec3 corner = landscape_->on_top(
        {static_cast<double>(square.first) * stand_side, static_cast<double>(square.second) * stand_side});
    Stand stand{Mesh(corner), Mesh(corner)};
    for (int i = 0; i < places * places; ++i) {
        const std::int64_t column = square.first * places + i % places;
        const std::int64_t row = square.second * places + i / places;
        std::int64_t draws = 0;
        const auto chance = [&] { return scatter(column, row, ++draws); };
        const PlanPoint centre{spacing * static_cast<double>(column), spacing * static_cast<double>(row)};
        const PlanPoint place{centre.x + spacing * chance(), centre.y + spacing * chance()};
        const double wooded =
            smooth_step(7 * (smooth_noise(place.x / 90, place.y / 90, 1) + 0.45 * density_ - 0.85));
        if (chance() < density_ * (0.07 + wooded) && is_open(place, Grain::grass, 7)) {
            add_tree(stand.trees, landscape_->on_top(place),
                     smooth_noise(place.x / 200, place.y / 200, 2) > 0.3 + 0.6 * chance(), chance);
        }
        if (density_ > 0 && i % 6 == 3 && i / places % 12 == 4 && is_open(centre, Grain::apron, 10)) {
            stand.masts.add(lamp_mast(), {landscape_->on_top(centre)});
        }
    }
    return stand;
}

void Woods::show(const Vec3& eye, Deadline deadline, Items& items) {
    const auto distance = [&](Square square) {
        return std::hypot((static_cast<double>(square.first) + 0.5) * stand_side - eye.x,
                          (static_cast<double>(square.second) + 0.5) * stand_side - eye.y);
    };
    std::erase_if(stands_, [&](const auto& entry) { return distance(entry.first) > range + stand_side; });
    std::vector<Square> wanted;
    for (auto row = below((eye.y - range) / stand_side); row <= below((eye.y + range) / stand_side); ++row) {
        for (auto column = below((eye.x - range) / stand_side); column <= below((eye.x + range) / stand_side);
             ++column) {
            wanted.emplace_back(column, row);
        }
    }
    std::ranges::sort(wanted, {}, distance);
    for (const Square& square : wanted) {
        if (!stands_.contains(square) && distance(square) < range &&
            std::chrono::steady_clock::now() < deadline) {
            stands_.emplace(square, plant(square));
        }
        if (const auto found = stands_.find(square); found != stands_.end()) {
            items.push_back({.mesh = &found->second.trees, .coat = Coat::foliage, .texture = &leaves_});
            items.push_back({&found->second.masts});
        }
    }
}

} // namespace driveloop
