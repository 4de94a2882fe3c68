#include "tools/training/rerun_driver.h"

#include "rt_core/world/model.h"

namespace driveloop {
namespace {

using Kind = RerunChange::Kind;

constexpr double crawl = 0.3;        // m/s, below which the clock leads and not the place
constexpr double slowing = 1;        // m/s² at which it drops back to a lower speed
constexpr double closing_time = 0.9; // s in which an error of speed or line is removed
constexpr double firm_pedal = 0.5;
constexpr double way_on_length = 600; // m
constexpr double way_on_piece = 1;    // m

} // namespace

std::vector<SignalId> fault_switches(const SignalTable& table) {
    std::vector<SignalId> switches;
    for (const SignalId id : table.inputs()) {
        if (table[id].name.starts_with("fault.") && table[id].name.ends_with(".on")) {
            switches.push_back(id);
        }
    }
    return switches;
}

RerunDriver::RerunDriver(const RecordedLesson& recording, const DriveTrace& original, const Mishap& mishap,
                         const RerunChange& change, const LessonDrive& drive)
    : recording_(&recording), original_(&original), mishap_(mishap), change_(change),
      distance_(recording.model().table.id("body.distance")), speed_(recording.model().table.id("body.vx")),
      foot_(drive.simulation()), hands_(drive.simulation()), began_(drive.time()), place_(began_) {
    if (change.kind == Kind::earlier || change.kind == Kind::full_pedal) {
        reacted_ = began_;
    }
    if (change.kind == Kind::mended) {
        mended_ = fault_switches(recording.model().table);
    }
}

void RerunDriver::find_place(const Tick& tick) {
    const double distance = tick.signals[distance_];
    if (std::abs(original_->between(place_).speed) < crawl) {
        place_ += recording_->model().step;
        lead_ = distance - original_->between(place_).distance;
    } else {
        place_ = std::max(place_, original_->time_at(distance - lead_));
    }
    place_ = std::min(place_, mishap_.time);
    if (!reacting() && place_ >= mishap_.reaction) {
        reacted_ = tick.time - std::max(place_ - mishap_.reaction, 0.0);
    }
}

void RerunDriver::keep_speed(Tick& tick) {
    const DriveMoment then = original_->between(std::min(place_, mishap_.in_hand));
    if (std::abs(then.speed) < crawl) {
        return;
    }
    const DriverSignals& driver = recording_->model().driver;
    const double direction = std::copysign(1, then.speed);
    const double less =
        change_.kind == Kind::slower ? std::min(change_.amount, slowing * (tick.time - began_)) : 0;
    const double wanted = std::max(std::abs(then.speed) - less, 0.3 * std::abs(then.speed));
    const double speed = direction * tick.signals[speed_];
    // By the place, the trainee's changes of speed come as much more slowly as the speed is lower.
    const double trend =
        place_ >= mishap_.in_hand ? 0 : direction * then.acceleration * wanted / std::abs(then.speed);
    const Pedals pedals = foot_.press(trend + (wanted - speed) / closing_time, tick.signals);
    tick.inputs[driver.throttle] = pedals.throttle;
    tick.inputs[driver.brake] = pedals.brake;
    if (tick.inputs[driver.auto_clutch] == 0) {
        tick.inputs[driver.auto_clutch] = 1;
        tick.inputs[driver.clutch] = tick.inputs[driver.gear] = 0;
        tick.inputs[driver.selector] = direction;
    }
}

void RerunDriver::brake(Tick& tick) const {
    const DriverSignals& driver = recording_->model().driver;
    const double then = std::min(mishap_.reaction + tick.time - reacted_, mishap_.time);
    for (const SignalId pedal : {driver.throttle, driver.brake, driver.clutch, driver.auto_clutch}) {
        tick.inputs[pedal] = recording_->input(pedal, then);
    }
    if (change_.kind == Kind::full_pedal || !mishap_.braked()) {
        tick.inputs[driver.throttle] = 0;
        tick.inputs[driver.brake] = change_.kind == Kind::full_pedal ? 1 : firm_pedal;
    }
}

void RerunDriver::steer(Tick& tick, const DriveMoment& then, std::span<const double> variables) {
    const Model& model = recording_->model();
    const LessonSettings& lesson = recording_->lesson();
    if (past_mishap() && mishap_.incident == Incident::rollover && lesson.route && then.speed > 0) {
        if (!way_on_) {
            const double from = variables[lesson.first_variable + LessonSettings::route_distance];
            std::vector<PathSegment> pieces(static_cast<std::size_t>(way_on_length / way_on_piece));
            for (std::size_t i = 0; i < pieces.size(); ++i) {
                const double at = from + way_on_piece * static_cast<double>(i);
                const double turn =
                    lesson.route->at(at + way_on_piece).pose.heading - lesson.route->at(at).pose.heading;
                pieces[i] = {way_on_piece, turn / way_on_piece};
            }
            hands_.begin(way_on_.emplace(lesson.route->at(from).pose, pieces), false, false, tick.signals);
        }
        tick.inputs[model.driver.steering] = hands_.steer(tick.signals);
        return;
    }
    // The line of a skid is not one that the trainee chose, and a trailer cannot be reversed by the
    // tractor's.
    const EcuCalibration& vehicle = model.vehicle.calibration();
    if (place_ >= mishap_.reaction || then.speed < crawl || !std::isfinite(vehicle.wheelbase)) {
        return;
    }
    const PlanPose now = lesson.outlines.front().pose(tick.signals);
    const GroundPose error =
        GroundPose{now.x, now.y, now.heading}.seen_from({then.pose.x, then.pose.y, then.pose.heading});
    const double reach = std::max(std::abs(vehicle.wheelbase), closing_time * tick.signals[speed_]);
    const double curvature = -2 * (error.heading + error.y / (2 * reach)) / reach;
    tick.inputs[model.driver.steering] += vehicle.steering_ratio * std::atan(vehicle.wheelbase * curvature);
}

void RerunDriver::drive(Tick& tick, Scenario& scenario) {
    find_place(tick);
    const DriveMoment then = original_->between(place_);
    recording_->set_inputs(place_, tick.inputs);
    if (reacting() && (mishap_.braked() || change_.kind == Kind::earlier)) {
        brake(tick);
    } else {
        keep_speed(tick);
    }
    steer(tick, then, scenario.variables());
    // Other vehicles and the lesson answer to this drive, and not to the recorded one.
    scenario.read(tick);
    for (const SignalId fault : mended_) {
        tick.inputs[fault] = 0;
    }
    if (change_.kind == Kind::of_lesson) {
        for (const Assignment& set : recording_->lesson().changes[change_.index].sets) {
            if (const double value = set.value({tick.signals, scenario.variables()}); std::isfinite(value)) {
                tick.inputs[set.target] = value;
            }
        }
    }
}

} // namespace driveloop
