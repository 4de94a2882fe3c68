#include "rt_core/contact/wheel_on_soil.h"

#include "rt_core/terrain/soil/imprint.h"

namespace driveloop {
namespace {

/// How far along the ground the tread can meet soil, over the radius.
constexpr double tread_reach = 0.95;
constexpr int most_trials = 24;
/// Of the load: the balance between tyre and soil is found to this, and then corrected once more.
constexpr double balance_tolerance = 2e-3;

/// The hard ground beside the soil that the tread would meet first as it sinks.
struct HardEdge {
    double sinkage = unlimited; ///< m at which it does
    Vec2 lean{};
};

struct Surroundings {
    HardEdge edge;
    Mat2 bulldozing{};
};

/// What the cells give at one deflection of the tyre.
struct Trial {
    double force = 0;         ///< N
    double by_overlap = 0;    ///< N/m that it gains
    double by_deflection = 0; ///< N/m that it loses
};

/// The tread of a tyre that is deflected by δ, over its lowest point, where the round tyre rises by c. It is
/// flat up to c = δ/2, which is the length of a real contact, and bends smoothly into the circle by 3δ/2.
class Flattening {
public:
    struct Point {
        double height = 0; ///< m
        double round = 0;  ///< the share of the circle's slope that it has
        /// The share of a further deflection by which it lifts.
        [[nodiscard]] double give() const noexcept { return 1 - round * (1 + round) / 2; }
    };

    explicit Flattening(double deflection) noexcept
        : deflection_(deflection), inverse_(1 / (deflection + 1e-12)) {}

    [[nodiscard]] Point at(double rise) const noexcept {
        const double round = clamp01(rise * inverse_ - 0.5);
        return {deflection_ * square(round) / 2 + std::max(rise - 1.5 * deflection_, 0.0), round};
    }

private:
    double deflection_;
    double inverse_;
};

/// A hard cell holds the tyre as a kerb would, and by a rounded shoulder from the side. It counts as a cell
/// larger all round, so that the wheel is up on the edge by the time that its middle is.
void meet_hard_cell(const CellPlace& place, const TyreSettings& tyre, double cell, HardEdge& edge) noexcept {
    const double along = std::min(std::max(std::abs(place.along) - cell, 0.0), tread_reach * tyre.radius);
    const double across = std::max(std::abs(place.across) - cell, 0.0);
    const double below_hub = std::sqrt(square(tyre.radius) - square(along));
    const double shoulder = 2 * tyre.radius / square(tyre.width) * across;
    const double sinkage = tyre.radius - below_hub + shoulder * across;
    if (sinkage < edge.sinkage) {
        edge = {sinkage,
                {-std::copysign(along / below_hub, place.along), -std::copysign(2 * shoulder, place.across)}};
    }
}

/// Takes the cells that the unloaded tyre would reach. `sinkage` is the last step's, for the walls around it.
Surroundings survey(Imprint& imprint, const SoilMaterial& material, const TyreSettings& tyre, double overlap,
                    double sinkage) noexcept {
    const double cell = material.settings().cell;
    Surroundings found;
    Vec2 face{}; // the sums of the heights of the soil behind and ahead, and of their weights
    Vec2 weight{};
    imprint.scan([&](const CellPlace& place) {
        if (place.cell->region == SoilCell::hard) {
            meet_hard_cell(place, tyre, cell, found.edge);
            return;
        }
        const double level = place.cell->level;
        const double below_hub =
            std::sqrt(std::max(square(tyre.radius) - square(place.along), square(0.3 * tyre.radius)));
        const double rise = tyre.radius - below_hub;
        if (place.share == 0) {
            const double wall = std::max(level + sinkage - rise, 0.0);
            found.bulldozing[1][place.across > 0 ? 1 : 0] += cell * material.passive_force(wall);
            return;
        }
        // Soil in the contact counts towards a face only where the wheel is so deep that there is no other.
        const bool reached = level + overlap > rise;
        const double counts = reached ? 1e-3 * place.share * rise : place.share * rise;
        face[place.along > 0 ? 1 : 0] += counts * (reached ? std::max(rise, sinkage) : level + sinkage);
        weight[place.along > 0 ? 1 : 0] += counts;
        if (reached) {
            imprint.take(place, rise, place.along / below_hub);
        }
    });
    for (std::size_t end = 0; end < 2; ++end) {
        const double height = face[end] > 0 ? face[end] / weight[end] : 0;
        found.bulldozing[0][end] = tyre.width * material.passive_force(height);
    }
    return found;
}

Trial try_deflection(std::span<CellTouch> touches, double overlap, double deflection) noexcept {
    const Flattening shape(deflection);
    Trial trial;
    for (CellTouch& touch : touches) {
        const Flattening::Point tread = shape.at(touch.rise);
        touch.indent(touch.cell->level + (overlap - deflection) - tread.height);
        const double slope = touch.area * touch.bearing.slope;
        trial.force += touch.area * touch.bearing.pressure;
        trial.by_overlap += slope;
        trial.by_deflection += slope * tread.give();
    }
    return trial;
}

struct Balance {
    double deflection = 0; ///< m
    double deflection_by_overlap = 1;
    bool found = true;
};

/// The deflection, no less than `least`, at which the carcass bears what the soil does. The soil's force
/// falls as the deflection grows, so there is one, and Newton's method finds it within a bracket.
Balance balance(std::span<CellTouch> touches, double stiffness, double overlap, double least,
                double guess) noexcept {
    double low = -1; // no trial has been too small yet
    double high = unlimited;
    double deflection = std::max(guess, least);
    for (int trials = 0; trials < most_trials; ++trials) {
        const Trial trial = try_deflection(touches, overlap, deflection);
        const double surplus = trial.force - stiffness * deflection;
        if (surplus <= 0 && deflection == least) {
            return {least};
        }
        const double compliance = 1 / (stiffness + trial.by_deflection);
        const double next = std::max(deflection + surplus * compliance, least);
        if (std::abs(surplus) <= balance_tolerance * trial.force || high - low < 1e-9) {
            return {std::min(std::max(next, low), high), trial.by_overlap * compliance};
        }
        (surplus > 0 ? low : high) = deflection;
        deflection = next > low && next < high ? next : (std::max(low, least) + high) / 2;
    }
    return {.deflection = deflection, .found = false};
}

/// Sums the stiffness, and the push along the heading in N, of the cells as last tried.
std::array<double, 2> stiffness_and_push(std::span<const CellTouch> touches, double carcass,
                                         double deflection) noexcept {
    const Flattening shape(deflection);
    double by_overlap = 0;
    double by_deflection = 0;
    double push = 0;
    for (const CellTouch& touch : touches) {
        const Flattening::Point tread = shape.at(touch.rise);
        const double stiffness = touch.area * touch.step_stiffness();
        by_overlap += stiffness;
        by_deflection += stiffness * tread.give();
        push -= touch.area * touch.bearing.pressure * touch.slope * tread.round;
    }
    return {carcass * by_overlap / (carcass + by_deflection), push};
}

/// The floor under the soil is smeared with it, so the share of the load that rests there shears as it does.
SoilTread tread_on(const SoilLoad& cells, const SoilMaterial& material, const TyreSettings& tyre,
                   double deflection, double floor_share) noexcept {
    const SoilSettings& floor = material.settings();
    const double flat_area = 2 * tyre.width * std::sqrt(tyre.radius * deflection);
    const double area = blend(cells.area, std::max(cells.area, flat_area), floor_share);
    const double modulus = cells.force > 0 ? cells.shear_modulus : floor.shear_modulus;
    return {.cohesion = area * blend(cells.cohesion, floor.cohesion, floor_share),
            .tan_friction = blend(cells.tan_friction, material.bank_friction(), floor_share),
            .length = area / (tyre.width * modulus)};
}

} // namespace

Vec2 SoilSupport::bulldozing_rates(const Vec2& velocity) const noexcept {
    constexpr double creeping = 1e-3; // m/s, below which the force fades
    const double per_speed = 1 / std::sqrt(dot(velocity, velocity) + square(creeping));
    return {per_speed * bulldozing[0][velocity[0] > 0 ? 1 : 0],
            per_speed * bulldozing[1][velocity[1] > 0 ? 1 : 0]};
}

bool WheelOnSoil::press(const SoilField& field, const TyreSettings& tyre, const WheelPlace& place,
                        double sliding) noexcept {
    const SoilMaterial* material = field.material_under(place.foot);
    // No berm reaches a wheel that is its own radius up in the air.
    if (material == nullptr || !(place.overlap > -tyre.radius)) {
        *this = {};
        return false;
    }
    const double carcass = tyre.stiffness.z;
    Imprint imprint(field, {place.foot, place.axes, tread_reach * tyre.radius, tyre.width / 2, tyre.width},
                    material->settings().cell);
    const auto [edge, bulldozing] = survey(imprint, *material, tyre, place.overlap, support_.sinkage);
    // What the edge, and the floor under the soil, would each deflect the tyre by.
    const double by_edge = std::max(place.overlap - edge.sinkage, 0.0);
    const double by_floor = std::max(place.overlap - material->settings().depth, 0.0);
    const double least = std::max(by_edge, by_floor);
    const Balance found =
        balance(imprint.touches(), carcass, place.overlap, least,
                support_.deflection + deflection_by_overlap_ * (place.overlap - place_.overlap));
    field.state.capped += found.found ? 0 : 1;
    place_ = place;
    deflection_by_overlap_ = found.deflection_by_overlap;

    const auto [stiffness, push] = stiffness_and_push(imprint.touches(), carcass, found.deflection);
    const double sinkage = place.overlap - found.deflection;
    // More and more of what is dug falls back, until all of it does with the hub at the ground's level.
    const SoilLoad soil = imprint.press(sliding * clamp01(1 - sinkage / tyre.radius));
    const double load = carcass * found.deflection;
    support_ = {.deflection = found.deflection, .sinkage = sinkage};
    if (load == 0) {
        return true;
    }
    const double firm_share = found.deflection == least ? clamp01(1 - soil.force / load) : 0;
    const double edge_share = firm_share > 0 ? firm_share * by_edge / (by_edge + by_floor) : 0;
    const double soil_lean = soil.force > 0 ? push / soil.force : 0;
    support_.load = load;
    support_.stiffness = firm_share > 0 ? std::max(stiffness, carcass) : stiffness;
    support_.lean = {(1 - firm_share) * soil_lean + edge_share * edge.lean[0], edge_share * edge.lean[1]};
    support_.bulldozing = bulldozing;
    support_.tread = tread_on(soil, *material, tyre, found.deflection,
                              edge_share < 1 ? (firm_share - edge_share) / (1 - edge_share) : 0);
    support_.tread.hard_share = edge_share;
    return true;
}

void WheelOnSoil::lay_rut(const SoilField& field, const TyreSettings& tyre, double length) const noexcept {
    // In overlapping pieces no longer than the wheel's own outline, which is known to fit. The first ends
    // short of the hub, so that the cells which carry the wheel are pressed by it alone.
    const double half = tread_reach * tyre.radius;
    const auto pieces = static_cast<int>(std::abs(length) / half);
    const SoilMaterial* material = field.material_under(place_.foot);
    for (int piece = 1; piece <= pieces && material != nullptr && support_.load > 0; ++piece) {
        const double back = std::copysign(piece * half + material->settings().cell / 2, length);
        press_plate(field,
                    {place_.foot - back * place_.axes.x, place_.axes, half, tyre.width / 2, tyre.width},
                    support_.sinkage);
    }
}

double contact_cells(const TyreSettings& tyre, double cell) noexcept {
    return (2 * tread_reach * tyre.radius / cell + 2) * (tyre.width / cell + 2);
}

} // namespace driveloop
