#include "rt_core/track/belt_on_soil.h"

#include "rt_core/terrain/soil/imprint.h"

// Under wheel i the belt lies s = overlap − δ below the undisturbed ground, where δ is the tyre's deflection,
// and it is straight from there to the next wheel. Each cell's force goes to the two wheels beside it by the
// lever rule. The balance F(s) = k δ at every wheel is found by Newton's method, whose matrix is tridiagonal.
namespace driveloop {
namespace {

constexpr int most_trials = 12;
constexpr double balance_tolerance = 0.02; ///< of the greatest load on a wheel
/// Of a wheel's radius: how far above the undisturbed ground a berm may reach the belt.
constexpr double berm_reach = 0.3;
/// Of a wheel's radius: unevenness below this is soil's to give way, and no obstacle.
constexpr double least_obstacle = 0.03;

using Values = std::array<double, most_belt_wheels>;

/// A place on the belt: a wheel, and the share of the way to the next one behind.
struct BeltPlace {
    std::size_t wheel = 0;
    double share = 0;

    explicit BeltPlace(const CellTouch& touch) noexcept
        : wheel(static_cast<std::size_t>(static_cast<int>(touch.rise))), share(touch.slope) {}
    BeltPlace(std::size_t before, double part) noexcept : wheel(before), share(part) {}

    [[nodiscard]] double of(const Values& values) const noexcept {
        return blend(values[wheel], values[wheel + 1], share);
    }
    void spread(double amount, Values& values) const noexcept {
        values[wheel] += (1 - share) * amount;
        values[wheel + 1] += share * amount;
    }
};

/// One belt's contact with the soil over one step.
class Pressing {
public:
    Pressing(std::span<BeltWheel> wheels, std::span<BeltBearing> bearings, const SoilField& field,
             const TrackSettings& track) noexcept
        : wheels_(wheels), bearings_(bearings), field_(field), track_(track) {
        for (std::size_t i = 0; i < wheels.size(); ++i) {
            const BeltBearing& last = bearings[i];
            const double overlap = wheels[i].level.depth;
            const SoilMaterial* soil = material(i);
            least_[i] = std::max(overlap - (soil != nullptr ? soil->settings().depth : 0), 0.0);
            const double foreseen =
                last.deflection + (overlap - last.overlap) * last.stiffness / track.wheel_stiffness;
            overlap_[i] = overlap;
            sinkage_[i] = overlap - (soil != nullptr ? std::max(foreseen, least_[i]) : least_[i]);
            bearings[i] = {};
        }
    }

    /// The part of the belt that soil can reach.
    [[nodiscard]] ContactOutline outline(const UnitState& unit) noexcept {
        const auto end = [&](std::size_t outer, std::size_t inner) {
            const double above = -overlap_[outer] - berm_reach * wheels_[outer].radius;
            const double share = above > 0 ? above / std::max(overlap_[inner] - overlap_[outer], above) : 0;
            return blend(wheels_[outer].hub.x, wheels_[inner].hub.x, share);
        };
        const double front = end(0, 1);
        const double rear = end(wheels_.size() - 1, wheels_.size() - 2);
        middle_ = (front + rear) / 2;
        const BeltWheel& wheel = wheels_[wheels_.size() / 2];
        const Vec3 foot =
            unit.position + unit.rotation * Vec3{middle_, wheel.hub.y, wheel.hub.z - wheel.radius};
        return {foot + Vec3{0, 0, wheel.radius}, unit.rotation, (front - rear) / 2, track_.width / 2,
                std::min(track_.width, track_.contact_length())};
    }

    /// Takes the cells that the belt would reach with its tyres unloaded.
    void survey(Imprint& imprint, const SoilMaterial& soil) noexcept {
        const double cell = soil.settings().cell;
        Values per_length{};
        for (std::size_t i = 0; i + 1 < wheels_.size(); ++i) {
            per_length[i] = 1 / (wheels_[i].hub.x - wheels_[i + 1].hub.x);
        }
        std::size_t i = 0;
        imprint.scan([&](const CellPlace& at) {
            const double x = middle_ + at.along;
            i = run_at(x, i);
            const BeltPlace place(i, clamp01((wheels_[i].hub.x - x) * per_length[i]));
            if (at.cell->region == SoilCell::hard) {
                meet_hard_cell(place, std::abs(at.across) < cell ? place.of(sinkage_) : 0);
            } else if (at.share == 0) {
                const double wall = std::max(at.cell->level + place.of(sinkage_), 0.0);
                place.spread(cell * soil.passive_force(wall), walls_[at.across > 0 ? 1 : 0]);
            } else if (at.cell->level + place.of(overlap_) > 0) {
                imprint.take(at, static_cast<double>(i), place.share);
            }
        });
    }

    /// Says whether the balance was found.
    bool balance(std::span<CellTouch> touches) noexcept {
        for (int trial = 0; trial < most_trials; ++trial) {
            try_sinkage(touches);
            if (mend_sinkage()) {
                return true;
            }
        }
        return false;
    }

    void hand_over(std::span<const CellTouch> touches) noexcept {
        Values area{};
        Values friction{};
        Values push{};
        Values slope{};
        for (std::size_t i = 0; i + 1 < wheels_.size(); ++i) {
            slope[i] =
                limited((sinkage_[i] - sinkage_[i + 1]) / (wheels_[i].hub.x - wheels_[i + 1].hub.x), 2);
        }
        for (const CellTouch& touch : touches) {
            if (const double force = touch.area * touch.bearing.pressure; force > 0) {
                const BeltPlace place(touch);
                place.spread(touch.area, area);
                place.spread(force * touch.cell->tan_friction, friction);
                place.spread(force * slope[place.wheel], push);
            }
        }
        for (std::size_t i = 0; i < wheels_.size(); ++i) {
            if (const SoilMaterial* soil = material(i)) {
                bear(i, *soil, area[i], force_[i] > 0 ? friction[i] / force_[i] : soil->bank_friction());
                bearings_[i].push = push[i];
            }
        }
    }

private:
    [[nodiscard]] const SoilMaterial* material(std::size_t wheel) const noexcept {
        const std::optional<std::uint32_t>& region = wheels_[wheel].below.soil;
        return region ? &field_.soil.material(*region) : nullptr;
    }

    /// The wheel ahead of a place, looked for from the last one.
    [[nodiscard]] std::size_t run_at(double x, std::size_t wheel) const noexcept {
        while (wheel > 0 && x > wheels_[wheel].hub.x) {
            --wheel;
        }
        while (wheel + 2 < wheels_.size() && x < wheels_[wheel + 1].hub.x) {
            ++wheel;
        }
        return wheel;
    }

    /// Hard ground beside a rut is an edge that the run climbs.
    void meet_hard_cell(const BeltPlace& place, double sinkage) noexcept {
        BeltWheel& front = wheels_[place.wheel];
        if (sinkage > std::max(front.run.depth, 0.0)) {
            const BeltRun run(front, wheels_[place.wheel + 1]);
            front.run = {run.start + (place.share * run.length) * run.backward, run.inward, sinkage,
                         place.share};
        }
    }

    void try_sinkage(std::span<CellTouch> touches) noexcept {
        force_ = stiffness_ = coupling_ = {};
        for (CellTouch& touch : touches) {
            const BeltPlace place(touch);
            touch.indent(touch.cell->level + place.of(sinkage_));
            const double stiffness = touch.area * touch.step_stiffness();
            place.spread(touch.area * touch.bearing.pressure, force_);
            place.spread(stiffness, stiffness_);
            coupling_[place.wheel] += stiffness * place.share * (1 - place.share);
        }
    }

    /// One step of Newton's method. Says whether the last trial was already near enough.
    bool mend_sinkage() noexcept {
        const double tyre = track_.wheel_stiffness;
        Values surplus{};
        Values compliance{}; // zero for a wheel that rests on hard ground, or on the soil's floor
        double worst = 0;
        for (std::size_t i = 0; i < wheels_.size(); ++i) {
            const double ahead = i > 0 ? coupling_[i - 1] : 0;
            const double carried = i > 0 ? ahead * compliance[i - 1] : 0;
            const double own = force_[i] - tyre * (overlap_[i] - sinkage_[i]);
            if (material(i) != nullptr && (own > 0 || sinkage_[i] < overlap_[i] - least_[i])) {
                worst = std::max(worst, std::abs(own));
                surplus[i] = own - (i > 0 ? carried * surplus[i - 1] : 0);
                compliance[i] = 1 / (tyre + stiffness_[i] - coupling_[i] - ahead * (1 + carried));
            }
        }
        double behind = 0;
        for (std::size_t i = wheels_.size(); i-- > 0;) {
            behind = compliance[i] * (surplus[i] - coupling_[i] * behind);
            sinkage_[i] = std::min(sinkage_[i] - behind, overlap_[i] - least_[i]);
        }
        return worst <= balance_tolerance * std::ranges::max(force_) + 1;
    }

    void bear(std::size_t i, const SoilMaterial& soil, double area, double tan_friction) noexcept {
        BeltWheel& wheel = wheels_[i];
        const double tyre = track_.wheel_stiffness;
        const double deflection = overlap_[i] - sinkage_[i];
        const bool on_floor = least_[i] > 0 && sinkage_[i] >= overlap_[i] - least_[i];
        const double face = track_.width * soil.passive_force(std::max(sinkage_[i], 0.0));
        bearings_[i] = {.sinkage = sinkage_[i],
                        .load = tyre * deflection,
                        .stiffness = on_floor ? tyre : tyre * stiffness_[i] / (tyre + stiffness_[i]),
                        .cohesion = area * soil.settings().cohesion,
                        .tan_friction = tan_friction,
                        .shear_modulus = soil.settings().shear_modulus,
                        .bulldozing = {{{i + 1 == wheels_.size() ? face : 0, i == 0 ? face : 0},
                                        {walls_[0][i], walls_[1][i]}}},
                        .overlap = overlap_[i],
                        .deflection = deflection};
        wheel.other = wheel.nearest.depth - std::max(overlap_[i], 0.0) > wheel.other.depth ? wheel.nearest
                                                                                           : wheel.other;
        wheel.other.depth -= std::max(overlap_[i], 0.0) + least_obstacle * wheel.radius;
        wheel.nearest = wheel.level;
    }

    std::span<BeltWheel> wheels_;
    std::span<BeltBearing> bearings_;
    const SoilField& field_;
    const TrackSettings& track_;
    double middle_ = 0; ///< m, the body's x at the outline's centre
    Values overlap_{};
    Values least_{}; ///< m of deflection that hard ground alone would give
    Values sinkage_{};
    Values force_{};
    Values stiffness_{}; ///< N/m, if the whole belt sinks alike
    Values coupling_{};  ///< N/m between a wheel and the next
    std::array<Values, 2> walls_{};
};

} // namespace

bool press_belt(std::span<BeltWheel> wheels, std::span<BeltBearing> bearings, const UnitState& unit,
                const SoilField& field, const TrackSettings& track, double sliding) noexcept {
    const auto near_soil = std::ranges::find_if(
        wheels, [](const BeltWheel& wheel) { return wheel.below.soil && wheel.level.depth > -wheel.radius; });
    if (near_soil == wheels.end()) {
        std::ranges::fill(bearings, BeltBearing{});
        return false;
    }
    const SoilMaterial& soil = field.soil.material(near_soil->below.soil.value_or(0));
    // More and more of what is dug falls back, until all of it does with the hubs at the ground's level.
    const double digging = clamp01(1 - bearings[bearings.size() / 2].sinkage / wheels[1].radius);
    Pressing pressing(wheels, bearings, field, track);
    Imprint imprint(field, pressing.outline(unit), soil.settings().cell);
    pressing.survey(imprint, soil);
    field.state.capped += pressing.balance(imprint.touches()) ? 0 : 1;
    pressing.hand_over(imprint.touches());
    imprint.press(digging * sliding);
    return true;
}

} // namespace driveloop
