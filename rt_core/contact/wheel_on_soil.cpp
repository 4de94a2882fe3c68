#include "rt_core/contact/wheel_on_soil.h"

#include "rt_core/terrain/soil/imprint.h"

namespace driveloop {
namespace {

/// How far along the ground the tread can meet soil, over the radius.
constexpr double tread_reach = 0.95;
constexpr int most_trials = 24;
/// Of the load: the balance between tyre and soil is found to this, and then corrected once more.
constexpr double balance_tolerance = 2e-3;

struct Surroundings {
    RingShift edge; ///< what clears the hard ground beside the soil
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
void meet_hard_cell(const CellPlace& place, const TyreSettings& tyre, double cell, double overlap,
                    RingShift& edge) noexcept {
    const double along = std::min(std::max(std::abs(place.along) - cell, 0.0), tread_reach * tyre.radius);
    const double across = std::max(std::abs(place.across) - cell, 0.0);
    const double below_hub = std::sqrt(square(tyre.radius) - square(along));
    const double shoulder = 2 * tyre.radius / square(tyre.width) * across;
    const double sinkage = tyre.radius - below_hub + shoulder * across;
    if (overlap - sinkage > edge.length) {
        const Vec3 normal = normalised(
            {-std::copysign(along / below_hub, place.along), -std::copysign(2 * shoulder, place.across), 1});
        edge =
            std::ranges::max(edge, RingShift{normal, (overlap - sinkage) * normal.z}, {}, &RingShift::length);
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
            meet_hard_cell(place, tyre, cell, overlap, found.edge);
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

/// N with which something hard pushes a tyre that the soil bears with `load`.
///
/// The tyre's ring shifts by s, and k s is the sum of the two forces. The hard thing, whose normal n has the
/// share c along the soil's, needs s·n ≥ d. So where it is touched, k d = push + c × load.
double hard_push(const RingShift& hard, double stiffness, double load) noexcept {
    return std::max(stiffness * hard.length - hard.normal.z * load, 0.0);
}

struct Balance {
    double deflection = 0; ///< m
    double deflection_by_overlap = 1;
    bool found = true;
};

/// The deflection, no less than `least`, at which the carcass bears what the soil and the hard thing do.
/// Their force falls as the deflection grows, so there is one, and Newton's method finds it within a bracket.
Balance balance(std::span<CellTouch> touches, double stiffness, double overlap, const RingShift& hard,
                double least, double guess) noexcept {
    double low = -1; // no trial has been too small yet
    double high = unlimited;
    double deflection = std::max(guess, least);
    for (int trials = 0; trials < most_trials; ++trials) {
        const Trial trial = try_deflection(touches, overlap, deflection);
        const double push = hard_push(hard, stiffness, trial.force);
        const double force = trial.force + hard.normal.z * push;
        const double counts = push > 0 ? 1 - square(hard.normal.z) : 1;
        const double surplus = force - stiffness * deflection;
        if (surplus <= 0 && deflection == least) {
            return {least};
        }
        const double compliance = 1 / (stiffness + counts * trial.by_deflection);
        const double next = std::max(deflection + surplus * compliance, least);
        if (std::abs(surplus) <= balance_tolerance * force || high - low < 1e-9) {
            return {std::min(std::max(next, low), high), counts * trial.by_overlap * compliance};
        }
        (surplus > 0 ? low : high) = deflection;
        deflection = next > low && next < high ? next : (std::max(low, least) + high) / 2;
    }
    return {.deflection = deflection, .found = false};
}

struct ContactSums {
    double stiffness = 0; ///< N/m of the cells and the carcass together
    double push = 0;      ///< N along the heading
    double run_in = 0; ///< m along the ground, from where the tread enters the soil to the pressure's centre
};

/// Of the cells as last tried.
ContactSums sum_contact(std::span<const CellTouch> touches, const TyreSettings& tyre, double deflection,
                        double cell) noexcept {
    const Flattening shape(deflection);
    double by_overlap = 0;
    double by_deflection = 0;
    double push = 0;
    double load = 0;
    double moment = 0;
    Vec2 ends{}; // m behind and ahead of the hub
    for (const CellTouch& touch : touches) {
        const Flattening::Point tread = shape.at(touch.rise);
        const double stiffness = touch.area * touch.step_stiffness();
        by_overlap += stiffness;
        by_deflection += stiffness * tread.give();
        const double force = touch.area * touch.bearing.pressure;
        const double along = touch.slope * (tyre.radius - touch.rise);
        push -= force * touch.slope * tread.round;
        load += force;
        moment += force * along;
        if (double& end = ends[along > 0 ? 1 : 0]; force > 0 && std::abs(along) + cell > end) {
            // The tread leaves the soil between this cell and the next.
            end = std::max(end, std::abs(along) +
                                    std::min(touch.indentation / (std::abs(touch.slope) + 1e-9), cell));
        }
    }
    const double carcass = tyre.stiffness.z;
    const double centre = load > 0 ? moment / load : 0;
    // The pressure builds up slowly and falls off fast, so the tread enters at the end that is further off.
    return {carcass * by_overlap / (carcass + by_deflection), push,
            std::max(ends[0] + centre, ends[1] - centre)};
}

/// The floor under the soil is smeared with it, so the share of the load that rests there shears as it does.
/// `run_in` is the m of tread that has passed through the soil by where the pressure's centre is. The shear
/// is that of an even contact twice as long.
SoilTread tread_on(const SoilLoad& cells, const SoilMaterial& material, const TyreSettings& tyre,
                   double deflection, double floor_share, double run_in) noexcept {
    const SoilSettings& floor = material.settings();
    const double flat_area = 2 * tyre.width * std::sqrt(tyre.radius * deflection);
    const double area = blend(cells.area, std::max(cells.area, flat_area), floor_share);
    const double modulus = cells.force > 0 ? cells.shear_modulus : floor.shear_modulus;
    return {.cohesion = area * blend(cells.cohesion, floor.cohesion, floor_share),
            .tan_friction = blend(cells.tan_friction, material.bank_friction(), floor_share),
            .length = std::max(area / tyre.width, 2 * run_in) / modulus};
}

} // namespace

// The wedge of soil ahead is shoved only as fast as the tread against it advances. That is the wheel's speed
// if it is locked, little if it rolls, and nothing if it is driven so hard that the tread there moves back.
Vec2 SoilSupport::bulldozing_rates(const Vec2& velocity, double rolling_speed) const noexcept {
    constexpr double creeping = 1e-3; // m/s, below which the force fades
    const double per_speed = 1 / std::sqrt(dot(velocity, velocity) + square(creeping));
    // A wheel that stands in its imprint is held by the whole face. Else the cells' coarseness would rock it.
    constexpr double standing = 4e-3; // m/s
    const double under_way = clamp01(std::abs(velocity[0]) / standing - 1);
    const double advancing =
        under_way > 0 ? 1 - under_way * clamp01(face_below_hub * rolling_speed / velocity[0]) : 1;
    return {advancing * per_speed * bulldozing[0][velocity[0] > 0 ? 1 : 0],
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
    const RingShift hard = std::ranges::max(edge, place.obstacle, {}, &RingShift::length);
    const double by_floor = std::max(place.overlap - material->settings().depth, 0.0);
    const Balance found =
        balance(imprint.touches(), carcass, place.overlap, hard, by_floor,
                support_.deflection + deflection_by_overlap_ * (place.overlap - place_.overlap));
    field.state.capped += found.found ? 0 : 1;
    place_ = place;
    deflection_by_overlap_ = found.deflection_by_overlap;

    const ContactSums sums =
        sum_contact(imprint.touches(), tyre, found.deflection, material->settings().cell);
    const double sinkage = place.overlap - found.deflection;
    // More and more of what is dug falls back, until all of it does with the hub at the ground's level.
    const SoilLoad soil = imprint.press(sliding * clamp01(1 - sinkage / tyre.radius));
    const bool on_floor = by_floor > 0 && found.deflection == by_floor;
    // On the floor the deflection is given, and the hard thing bears what it needs beyond that.
    const double upright = hard.normal.z;
    const double push = on_floor ? hard_push(hard, carcass, carcass * by_floor) / (1 - square(upright) + 1e-9)
                                 : hard_push(hard, carcass, soil.force);
    const double load = std::max(carcass * found.deflection - upright * push, 0.0);
    support_ = {.deflection = found.deflection, .sinkage = sinkage, .hard_push = push * hard.normal};
    support_.shift = norm(support_.hard_push + Vec3{0, 0, load}) / carcass;
    if (load + push == 0) {
        return true;
    }
    const double floor_share = on_floor && load > 0 ? clamp01(1 - soil.force / load) : 0;
    const double soil_lean = soil.force > 0 ? sums.push / soil.force : 0;
    support_.load = load;
    support_.stiffness = on_floor ? std::max(sums.stiffness, carcass) : sums.stiffness;
    support_.lean = (1 - floor_share) * soil_lean;
    support_.bulldozing = bulldozing;
    support_.face_below_hub = 1 - clamp01(sinkage / (2 * tyre.radius));
    support_.tread = tread_on(soil, *material, tyre, found.deflection, floor_share,
                              sums.run_in * std::sqrt(1 + square(soil_lean)));
    support_.tread.hard_share = push / (load + push);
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
