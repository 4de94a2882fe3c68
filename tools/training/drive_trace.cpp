#include "tools/training/drive_trace.h"

#include "rt_core/world/model.h"
#include "tools/training/lesson_drive.h"

namespace driveloop {
namespace {

constexpr double period = 0.05; // s

} // namespace

void DriveTrace::note(const LessonDrive& drive, const LessonSettings& lesson) {
    const Simulation& simulation = drive.simulation();
    if (!moments_.empty() && drive.time() < moments_.back().time + period - simulation.step_length() / 2) {
        return;
    }
    const ExpressionValues values = drive.values();
    const auto signal = [&](std::string_view name) { return values.signals[simulation.table().id(name)]; };
    DriveMoment moment{
        .time = drive.time(),
        .distance = signal("body.distance"),
        .along_route =
            lesson.route ? values.variables[lesson.first_variable + LessonSettings::route_distance] : 0,
        .speed = signal("body.vx"),
        .acceleration = signal("body.ax"),
        .throttle = signal("driver.throttle"),
        .brake = signal("driver.brake"),
        .steering = signal("driver.steering"),
        .pose = lesson.outlines.front().pose(values.signals)};
    const Model& model = simulation.model();
    for (std::size_t i = 0; i < model.first_animated_body + model.animations.size(); ++i) {
        const BodyState& body = simulation.state().scene.bodies[i];
        moment.bodies.push_back(
            {body.position.x, body.position.y, std::atan2(body.rotation.x.y, body.rotation.x.x)});
    }
    for (const LessonPlot& plot : lesson.plots) {
        moment.plotted.push_back(plot.expression(values));
    }
    moments_.push_back(std::move(moment));
}

const DriveMoment& DriveTrace::at(double time) const {
    const auto after = std::ranges::upper_bound(moments_, time, {}, &DriveMoment::time);
    return after == moments_.begin() ? *after : *std::prev(after);
}

DriveMoment DriveTrace::between(double time) const {
    const DriveMoment& from = at(time);
    const DriveMoment& to = &from == &moments_.back() ? from : *std::next(&from);
    const double share = to.time > from.time ? clamp01((time - from.time) / (to.time - from.time)) : 0;
    return {.time = time,
            .distance = blend(from.distance, to.distance, share),
            .speed = blend(from.speed, to.speed, share),
            .acceleration = blend(from.acceleration, to.acceleration, share),
            .pose = {blend(from.pose.x, to.pose.x, share), blend(from.pose.y, to.pose.y, share),
                     from.pose.heading + share * wrapped_angle(to.pose.heading - from.pose.heading)}};
}

double DriveTrace::time_at(double distance) const {
    const auto to = std::ranges::lower_bound(moments_, distance, {}, &DriveMoment::distance);
    if (to == moments_.begin() || to == moments_.end()) {
        return to == moments_.end() ? moments_.back().time : to->time;
    }
    const DriveMoment& from = *std::prev(to);
    return blend(from.time, to->time, (distance - from.distance) / (to->distance - from.distance));
}

} // namespace driveloop
