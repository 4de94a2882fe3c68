#include "rt_core/track/running_gear.h"

namespace driveloop {

void RunningGearState::cling(bool clinging, bool let_go) noexcept {
    for (AxleState& pair : travel) {
        pair.rate = {};
    }
    for (Track& track : tracks) {
        track.cling(clinging, let_go);
    }
}

RunningGear::RunningGear(const TrackSettings& settings, const Vec3& origin, const std::vector<Vec2>& loads,
                         std::size_t first_wheel, SignalTable& table)
    : settings_(settings) {
    centres_.push_back(Vec3{settings.front().x, 0, settings.front().height} - origin);
    for (std::size_t i = 0; i < settings.road_wheels.size(); ++i) {
        const AxleSettings& pair = settings.road_wheels[i];
        const double hub_height = settings.road_wheel_radius + settings.thickness -
                                  (loads[i][0] + loads[i][1]) / (2 * settings.wheel_stiffness);
        const double weight = standard_gravity * pair.unsprung_mass / 2;
        centres_.push_back(Vec3{pair.x, 0, hub_height} - origin);
        road_wheels_.emplace_back(pair, centres_.back(), hub_height,
                                  Vec2{loads[i][0] - weight, loads[i][1] - weight});
    }
    centres_.push_back(Vec3{settings.rear().x, 0, settings.rear().height} - origin);
    // A string of tension T that spans x at the length ℓ has the stiffness T x² / ℓ³ to a rise of one end.
    for (std::size_t i = 0; i + 1 < centres_.size(); ++i) {
        const Vec3 run = centres_[i] - centres_[i + 1];
        tautness_.push_back(settings.tension * square(run.x) / (dot(run, run) * norm(run)));
    }

    for (std::size_t side = 0; side < 2; ++side) {
        const std::string prefix = "track." + wheel_name(first_wheel + side) + ".";
        belt_outputs_[side] = {
            table, prefix, {{"speed", "m/s", "the belt's speed against the hull, forward positive"}}};
        end_outputs_[side] = {
            table,
            prefix,
            {{"front.load", "N", "the ground's normal force at the front sprocket or idler"},
             {"rear.load", "N", "the ground's normal force at the rear sprocket or idler"}}};
        for (std::size_t i = 1; i <= road_wheels_.size(); ++i) {
            wheel_outputs_[side].push_back(
                {table,
                 prefix + "road_wheel." + std::to_string(i) + ".",
                 {{"load", "N", "the ground's normal force, with the wheel's share of the belt beside it"},
                  {"travel", "m", "spring compression from the unladen length"},
                  {"sinkage", "m", "the belt's depth below the undisturbed ground; 0 on hard ground"}}});
        }
    }
}

RunningGearState RunningGear::initial_state() const {
    std::vector<BeltWheel> wheels(centres_.size(),
                                  {.radius = settings_.road_wheel_radius + settings_.thickness});
    wheels.front().radius = settings_.front().radius + settings_.thickness;
    wheels.back().radius = settings_.rear().radius + settings_.thickness;
    for (std::size_t i = 0; i + 1 < wheels.size(); ++i) {
        const double halfway = 0.55 * norm(centres_[i] - centres_[i + 1]);
        for (BeltWheel* wheel : {&wheels[i], &wheels[i + 1]}) {
            wheel->reach = std::max({wheel->reach, wheel->radius, halfway});
        }
    }
    return {{Track(wheels), Track(wheels)}, std::vector<AxleState>(wheels.size())};
}

void RunningGear::suspend_wheels(RunningGearState& state, const UnitState& unit, const Vec3& gravity,
                                 TimeStep step) const noexcept {
    const double h = step.length;
    const double ahead = h * step.theta;
    const Vec3& turning = unit.angular_velocity;
    const double falling = dot(unit.rotation.z, gravity);
    for (std::size_t i = 0; i < centres_.size(); ++i) {
        const AxleState& pair = state.travel[i];
        AxleEquations springs;
        double mass = 0;
        if (i > 0 && i <= road_wheels_.size()) {
            road_wheels_[i - 1].add_forces(pair, step, springs);
            mass = road_wheels_[i - 1].corner_mass();
        }
        for (std::size_t side = 0; side < 2; ++side) {
            const Vec3 hub =
                centres_[i] + Vec3{0, (side == 0 ? 0.5 : -0.5) * settings_.gauge, pair.position[side]};
            const double field = falling - cross(turning, cross(turning, hub)).z;
            Track& track = state.tracks[side];
            track.place_wheel(i, hub, pair.rate[side], mass, springs.travel_travel[side][side],
                              springs.travel_impulse[side] + h * mass * field);
            if (i > 0) {
                const AxleState& front = state.travel[i - 1];
                const double rise =
                    front.position[side] - pair.position[side] + ahead * (front.rate[side] - pair.rate[side]);
                track.join_wheels(i - 1, tautness_[i - 1] * rise, step.theta * ahead * tautness_[i - 1], h);
            }
        }
    }
}

void RunningGear::add_forces(RunningGearState& state, const UnitState& unit, const Vec3& gravity,
                             const Ground& ground, const SoilField* soil, TimeStep step,
                             const UnitEquations& equations) const noexcept {
    suspend_wheels(state, unit, gravity, step);
    for (std::size_t side = 0; side < 2; ++side) {
        Track& track = state.tracks[side];
        const double spin = unit.spins[side];
        track.add_forces(settings_, unit, spin, ground, soil, step,
                         {equations.body, equations.body_impulse, equations.axles[0], side});
        // Pins, tyres and bearings resist within the track, so they share the brake's friction row.
        const double radius = settings_.sprocket.radius;
        equations.wheel_friction[side].capacity =
            radius * track.loads().rolling_load *
            (settings_.rolling_resistance + settings_.resistance_per_speed * radius * std::abs(spin));
    }
}

void RunningGear::advance(RunningGearState& state, const UnitChanges& changes, TimeStep step) const noexcept {
    for (std::size_t side = 0; side < 2; ++side) {
        Track& track = state.tracks[side];
        track.advance(changes.body, changes.spins[side], step.length);
        for (std::size_t i = 1; i <= road_wheels_.size(); ++i) {
            AxleState& pair = state.travel[i];
            pair.position[side] += step.length * (pair.rate[side] + step.theta * track.travel_change(i));
            pair.rate[side] += track.travel_change(i);
        }
    }
}

void RunningGear::add_work(const RunningGearState& state, double step, EnergyFlows& energy) const noexcept {
    for (std::size_t i = 0; i < road_wheels_.size(); ++i) {
        energy.suspension += step * road_wheels_[i].damper_power(state.travel[i + 1]);
    }
    for (const Track& track : state.tracks) {
        energy.tyres += track.loads().work;
    }
}

double RunningGear::stored_energy(const RunningGearState& state) const noexcept {
    double energy = 0;
    for (std::size_t i = 0; i < road_wheels_.size(); ++i) {
        const AxleState& pair = state.travel[i + 1];
        energy += road_wheels_[i].spring_energy(pair) +
                  road_wheels_[i].corner_mass() * (standard_gravity * (pair.position[0] + pair.position[1]) +
                                                   dot(pair.rate, pair.rate) / 2);
    }
    for (std::size_t i = 0; i < tautness_.size(); ++i) {
        Vec2 rise = state.travel[i].position;
        add_scaled(rise, -1, state.travel[i + 1].position);
        energy += tautness_[i] * dot(rise, rise) / 2;
    }
    return energy;
}

void RunningGear::publish(const RunningGearState& state, const UnitState& unit,
                          std::span<const WheelOutputs> wheels, std::span<double> signals) const noexcept {
    const std::size_t count = road_wheels_.size();
    for (std::size_t side = 0; side < 2; ++side) {
        const Track& track = state.tracks[side];
        double travel = 0;
        double sinkage = 0;
        for (std::size_t i = 1; i <= count; ++i) {
            wheel_outputs_[side][i - 1].write(signals, track.wheel_load(i), state.travel[i].position[side],
                                              track.sinkage(i));
            travel += state.travel[i].position[side] / static_cast<double>(count);
            sinkage = std::max(sinkage, track.sinkage(i));
        }
        const double belt_speed = settings_.sprocket.radius * unit.spins[side];
        belt_outputs_[side].write(signals, belt_speed);
        end_outputs_[side].write(signals, track.wheel_load(0), track.wheel_load(count + 1));

        // Slip is that of the middle of the track.
        const Vec3 middle{(centres_[1].x + centres_[count].x) / 2, (side == 0 ? 0.5 : -0.5) * settings_.gauge,
                          centres_[1].z - settings_.road_wheel_radius};
        const Vec3 velocity =
            transposed_times(unit.rotation, unit.velocity) + cross(unit.angular_velocity, middle);
        const double forward = std::max(std::abs(velocity.x), 0.5);
        const TrackLoads& loads = track.loads();
        wheels[side].write(signals, unit.spins[side], loads.load, loads.shear[0], loads.shear[1],
                           (belt_speed - velocity.x) / forward, math::atan2(velocity.y, forward), 0, 0,
                           travel, sinkage, loads.soil_resistance, 0);
    }
}

} // namespace driveloop
