#include "tools/view/vehicle/figure.h"

#include "tools/view/vehicle/coachwork.h"

namespace driveloop {
namespace {

Mesh arrow(const Srgb& colour) {
    return Mesh(lathe({{0, 0}, {0.04, 0}, {0.04, 0.8}, {0.11, 0.8}, {0, 1}}, 8, {colour, Sheen::unlit}));
}

Mesh coil() {
    std::vector<PlanPoint> profile;
    for (int step = 0; step <= 10; ++step) {
        profile.push_back({step % 2 == 0 ? 0.035 : 0.06, step / 10.0});
    }
    return Mesh(lathe(profile, 8, {{70, 72, 76}}));
}

} // namespace

PoseTap::PoseTap(const SignalTable& table, const std::string& prefix) {
    std::ranges::transform(std::array{"x", "y", "z", "roll", "pitch", "yaw"}, taps_.begin(),
                           [&](const char* name) { return SignalTap(table, prefix + name); });
}

Placement PoseTap::operator()(std::span<const double> signals) const {
    const auto& [x, y, z, roll, pitch, yaw] = taps_;
    return {{x(signals), y(signals), z(signals)}, turned_by({roll(signals), pitch(signals), yaw(signals)})};
}

UnitFigure::UnitFigure(BodyPlan plan, const Chassis& chassis, const SignalTable& table,
                       const std::string& prefix, const LegSettings* legs)
    : plan_(std::move(plan)), chassis_(&chassis), laden_(chassis.initial_state()),
      centre_(table, prefix + "body."), speed_(table, prefix + "body.speed"), brake_(table, "driver.brake"),
      gear_(table, "gearbox.gear"), legs_down_(table, prefix + "legs.down"),
      legs_(legs != nullptr ? std::optional(*legs) : std::nullopt),
      beam_(tube({}, {0, 0, 1}, plan_.bounds.high.z < 2.7 ? 0.035 : 0.075, chassis_black)), spring_(coil()),
      arrows_{arrow({240, 70, 50}), arrow({60, 200, 90}), arrow({70, 150, 255})} {
    chassis.steer(laden_, 0, 0);
    const Coachwork work = build_coachwork(plan_);
    body_ = Mesh(work.body);
    glazing_ = Mesh(work.glazing);
    if (plan_.unit.tracks) {
        add_track_wheels(table, *plan_.unit.tracks);
        return;
    }
    for (std::size_t a = 0; a < plan_.unit.axles.size(); ++a) {
        const TyreSettings& tyre = plan_.unit.tyres[a];
        for (const std::size_t side : {0U, 1U}) {
            Wheel& wheel = add_wheel(table, 2 * a + side);
            wheel.radius = tyre.radius;
            wheel.width = tyre.width;
        }
        wheel_meshes_.emplace_back(tyre_panels(tyre.radius, tyre.width));
    }
}

UnitFigure::Wheel& UnitFigure::add_wheel(const SignalTable& table, std::size_t number) {
    const auto tap = [&](const char* name) {
        return SignalTap(table, wheel_prefix(chassis_->first_wheel() + number) + name);
    };
    wheels_.push_back({tap("speed"), tap("angle"), tap("travel"), tap("load"), tap("fx"), tap("fy"),
                       tap("slip"), tap("slip_angle"), tap("sinkage")});
    wheels_.back().mesh = wheel_meshes_.size();
    return wheels_.back();
}

void UnitFigure::add_track_wheels(const SignalTable& table, const TrackSettings& track) {
    std::vector<EndWheelSettings> row{track.front()};
    for (const AxleSettings& pair : track.road_wheels) {
        row.push_back({pair.x, track.road_wheel_radius + track.thickness, track.road_wheel_radius});
    }
    row.push_back(track.rear());
    for (const std::size_t side : {0U, 1U}) {
        for (std::size_t i = 0; i < row.size(); ++i) {
            Wheel& wheel = add_wheel(table, side);
            wheel.travel = {table, "track." + wheel_name(chassis_->first_wheel() + side) + ".road_wheel." +
                                       std::to_string(i) + ".travel"};
            wheel.radius = row[i].radius;
            wheel.width = track.width;
            wheel.gearing = track.sprocket.radius / wheel.radius;
            wheel.rest = {row[i].x, (side == 0 ? 0.5 : -0.5) * track.gauge, row[i].height};
            wheel_meshes_.emplace_back(track_wheel_panels(wheel.radius, track.width, plan_.colour));
        }
    }
}

void UnitFigure::place_tyres(std::span<const double> signals) {
    const VehicleUnit& unit = chassis_->unit();
    for (std::size_t w = 0; w < wheels_.size(); ++w) {
        const Axle& axle = unit.axles()[w / 2];
        const double left = wheels_[w - w % 2].travel(signals);
        const double right = wheels_[w - w % 2 + 1].travel(signals);
        const AxleState state{axle.settings().solid
                                  ? Vec2{(left + right) / 2, (left - right) / axle.settings().spring_track}
                                  : Vec2{left, right}};
        // The signal's angle holds the toe, which corner() adds again.
        const double toe = axle.corner(state, w % 2, {0, 1}).toe_angle;
        const Corner corner = axle.corner(state, w % 2, math::sin_cos(wheels_[w].angle(signals) - toe));
        const Vec3 forward = normalised(cross(corner.spin_axis, no_rotation.z));
        wheels_[w].carrier = {corner.hub + unit.origin(),
                              {forward, corner.spin_axis, cross(forward, corner.spin_axis)}};
    }
}

void UnitFigure::pose(std::span<const double> signals, double elapsed) {
    chassis_->take_inputs(laden_, signals, 0);
    frame_ = centre_(signals) * Placement{-(laden_.unit.whole.centre + chassis_->unit().origin())};
    for (Wheel& wheel : wheels_) {
        wheel.turned += wheel.gearing * wheel.spin(signals) * elapsed;
        wheel.carrier.position = wheel.rest + Vec3{0, 0, wheel.travel(signals)};
    }
    if (!plan_.unit.tracks) {
        place_tyres(signals);
    }
}

void UnitFigure::add_footfalls(std::span<const double> signals, std::vector<Footfall>& footfalls) const {
    const std::size_t each_track = wheels_.size() / 2;
    for (std::size_t w = 0; w < wheels_.size(); ++w) {
        const Wheel& wheel = wheels_[w];
        if (plan_.unit.tracks && w % each_track != 1 && w % each_track != each_track - 2) {
            continue; // the first and last road wheels mark for them all
        }
        const double sliding = clamp01(2 * std::hypot(wheel.slip(signals), wheel.slip_angle(signals)) - 0.5);
        footfalls.push_back({frame_ * (wheel.carrier.position - Vec3{0, 0, wheel.radius}), wheel.width,
                             wheel.sinkage(signals), speed_(signals) > 1.5 ? sliding : 0,
                             wheel.load(signals) > 0});
    }
}

void UnitFigure::show_suspension(Items& items) const {
    for (std::size_t w = 0; w < wheels_.size(); ++w) {
        const Wheel& wheel = wheels_[w];
        const AxleSettings& axle = plan_.unit.axles[w / 2];
        const Vec3& hub = wheel.carrier.position;
        const Vec3 middle = axle.solid ? 0.5 * (hub + wheels_[w ^ 1U].carrier.position)
                                       : Vec3{axle.x, 0.3 * hub.y, wheel.radius};
        const Vec3 seat = hub + (wheel.width / 2 + 0.08) * normalised(middle - hub);
        items.push_back({&beam_, Coat::solid, frame_ * spanning(middle, hub)});
        items.push_back(
            {&spring_, Coat::solid, frame_ * spanning(seat, {axle.x, seat.y, 1.9 * wheel.radius})});
    }
}

void UnitFigure::show_belts(const TrackSettings& track, Items& items) {
    for (std::size_t side = 0; side < 2; ++side) {
        const auto wheels = std::span(wheels_).subspan(side * wheels_.size() / 2, wheels_.size() / 2);
        std::vector<BeltPulley> pulleys;
        for (const Wheel& wheel : wheels) {
            pulleys.push_back({wheel.carrier.position, wheel.radius});
        }
        belts_.at(side) = belt_mesh(track, pulleys, wheels[0].turned * wheels[0].radius);
        items.push_back({&belts_.at(side), Coat::solid, frame_});
    }
}

void UnitFigure::show(std::span<const double> signals, bool own, Items& items) {
    items.push_back({.mesh = &body_,
                     .placement = frame_,
                     .braking = brake_(signals) > 0.03,
                     .reversing = gear_(signals) < 0});
    items.push_back({.mesh = &glazing_,
                     .placement = frame_,
                     .seen = own && plan_.eye ? SeenFrom::outside : SeenFrom::anywhere});
    for (const Wheel& wheel : wheels_) {
        items.push_back({&wheel_meshes_[wheel.mesh], Coat::solid,
                         frame_ * wheel.carrier *
                             Placement{{}, turned_by({0, std::fmod(wheel.turned, 2 * math::pi), 0})}});
    }
    plan_.unit.tracks ? show_belts(*plan_.unit.tracks, items) : show_suspension(items);
    for (const double side : {-0.5, 0.5}) {
        if (legs_) {
            const Vec3 foot{legs_->x, side * legs_->track, legs_->lift * (1 - legs_down_(signals))};
            items.push_back({&beam_, Coat::solid,
                             frame_ * spanning(foot, {foot.x, foot.y,
                                                      std::max(plan_.bounds.low.z + 0.5, foot.z + 0.3)})});
        }
    }
}

void UnitFigure::show_forces(std::span<const double> signals, Items& items) const {
    const double usual_load =
        standard_gravity * laden_.unit.whole.mass / static_cast<double>(chassis_->unit().wheel_count());
    for (std::size_t w = 0; w < wheels_.size(); ++w) {
        if (plan_.unit.tracks && w % (wheels_.size() / 2) != wheels_.size() / 4) {
            continue;
        }
        const Wheel& wheel = wheels_[w];
        const Placement contact = frame_ * wheel.carrier * Placement{{0, 0, -wheel.radius}};
        const std::array forces{wheel.fx(signals) * contact.rotation.x,
                                wheel.fy(signals) * contact.rotation.y,
                                wheel.load(signals) * contact.rotation.z};
        for (std::size_t i = 0; i < forces.size(); ++i) {
            if (const Vec3 length = 4 * wheel.radius / usual_load * forces.at(i); norm(length) > 0.1) {
                items.push_back(
                    {&arrows_.at(i), Coat::overlay, spanning(contact.position, contact.position + length)});
            }
        }
    }
}

} // namespace driveloop
