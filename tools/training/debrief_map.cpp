#include "io/text/base64.h"
#include "rt_core/world/model.h"
#include "tools/picture/ground_picture.h"
#include "tools/training/debrief_figures.h"

#include <fmt/core.h>

namespace driveloop {
namespace {

constexpr double map_width = 1000;   // pixels
constexpr double legend_height = 30; // pixels
constexpr double least_length = 50;  // m

/// The ground from above with north up, and what is drawn on it.
class MapSheet {
public:
    /// It shows at least `wanted`, and is at most `tallest` times as high as it is wide.
    MapSheet(const RecordedLesson& recording, const PlanBox& wanted, double tallest);

    void path(const DriveTrace& trace, std::string_view colour, bool dashed);
    /// The driven vehicle's units, or else every other body that is driven.
    void bodies(const DriveMoment& moment, bool own, std::string_view colour, double opacity);
    void mark(PlanPose place, std::size_t number);
    void legend(const std::string& label, std::string_view colour, bool dashed);
    [[nodiscard]] std::string svg(const std::string& title) const;

private:
    [[nodiscard]] PlanPoint pixel(PlanPoint place) const {
        return {(place.x - area_.low.x) * scale_, (area_.high.y - place.y) * scale_};
    }
    void polygon(const std::vector<PlanPoint>& corners, const std::string& style);
    void rectangle(const PlanPose& pose, const PlanBox& box, const std::string& style);
    void draw_areas();
    void draw_objects();

    const RecordedLesson* recording_;
    PlanBox area_;
    double scale_ = 1;  ///< pixels a metre
    double height_ = 0; ///< pixels
    std::string drawn_;
    std::string legend_;
    double legend_at_ = 0;
    std::vector<PlanPoint> marks_;
};

std::string pen(std::string_view colour, bool dashed) {
    return fmt::format("fill='none' stroke='{}' stroke-width='2.4' stroke-linejoin='round'{}", colour,
                       dashed ? " stroke-dasharray='7 5'" : "");
}

MapSheet::MapSheet(const RecordedLesson& recording, const PlanBox& wanted, double tallest)
    : recording_(&recording) {
    const PlanBox roomy = wanted.widened(0.03 * std::max(wanted.length(), wanted.width()) + 8);
    const double length = std::max({roomy.length(), roomy.width() / tallest, least_length});
    const double width = std::max(roomy.width(), length / 4.5);
    area_ = PlanFrame({roomy.centre().x, roomy.centre().y}).around(PlanBox::centred(length, width));
    scale_ = map_width / length;
    height_ = width * scale_;

    const std::string picture =
        draw_ground(picture_grid(area_, static_cast<std::size_t>(map_width)), [&](PlanPoint place) {
            return look_of(recording.ground(), recording.model().ground.at(place.x, place.y));
        });
    drawn_ = fmt::format("<image width='{}' height='{:.0f}' preserveAspectRatio='none' opacity='.55' "
                         "href='data:image/png;base64,{}'/>\n",
                         map_width, height_, to_base64(picture));
    draw_areas();
    draw_objects();
}

void MapSheet::polygon(const std::vector<PlanPoint>& corners, const std::string& style) {
    drawn_ += "<polygon points='";
    for (const PlanPoint corner : corners) {
        drawn_ += fmt::format("{:.1f},{:.1f} ", pixel(corner).x, pixel(corner).y);
    }
    drawn_ += "' " + style + "/>\n";
}

void MapSheet::rectangle(const PlanPose& pose, const PlanBox& box, const std::string& style) {
    const PlanFrame frame(pose);
    polygon({frame.to_world(box.low), frame.to_world({box.high.x, box.low.y}), frame.to_world(box.high),
             frame.to_world({box.low.x, box.high.y})},
            style);
}

void MapSheet::draw_areas() {
    for (const MarkedArea& area : recording_->lesson().areas) {
        if (area.paint != MarkedArea::Paint::none) {
            const std::string colour =
                fmt::format("#{:02x}{:02x}{:02x}", area.colour[0], area.colour[1], area.colour[2]);
            const PlanBox box = PlanBox::centred(area.length, area.width);
            rectangle(area.pose, box, "fill='none' stroke='#555' stroke-width='3.4'");
            rectangle(area.pose, box,
                      fmt::format("fill='{}' stroke='{}' stroke-width='2'",
                                  area.paint == MarkedArea::Paint::fill ? colour : "none", colour));
            const PlanPoint below = pixel({area.pose.x, PlanFrame(area.pose).around(box).low.y});
            drawn_ +=
                fmt::format("<text x='{:.0f}' y='{:.0f}' text-anchor='middle' font-size='12'>{}</text>\n",
                            below.x, below.y + 16, markup_text(area.label));
        }
    }
}

/// Each shape as its farthest points in many directions, where it stood at the start.
void MapSheet::draw_objects() {
    constexpr int directions = 24;
    const Scene& scene = recording_->model().scene;
    const SceneState start = scene.initial_state();
    for (std::size_t i = 0; i < scene.bodies().size(); ++i) {
        const Body& body = scene.bodies()[i];
        const BodyState& place = start.bodies[i];
        if (body.kind < BodyKind::loose ||
            !area_.contains({place.position.x, place.position.y}, body.swing)) {
            continue;
        }
        for (const Collider& collider : body.colliders) {
            const PlacedShape placed = PlacedShape::on(collider.shape, place.position, place.rotation);
            std::vector<PlanPoint> corners;
            for (int turn = 0; turn < directions; ++turn) {
                const auto [sin, cos] = math::sin_cos(2 * math::pi * (turn + 0.1) / directions);
                const Vec3 corner = placed.support({cos, sin, 0});
                corners.push_back({corner.x, corner.y});
            }
            polygon(corners, body.kind == BodyKind::loose ? "fill='#e69f00' stroke='#e69f00' stroke-width='3'"
                                                          : "fill='#8a9098' stroke='#4a5058'");
        }
    }
}

void MapSheet::path(const DriveTrace& trace, std::string_view colour, bool dashed) {
    std::string line;
    PlanPoint last;
    for (const DriveMoment& moment : trace.moments()) {
        const PlanPoint at = pixel({moment.pose.x, moment.pose.y});
        if (line.empty() || std::hypot(at.x - last.x, at.y - last.y) > 2) {
            line += fmt::format("{}{:.1f} {:.1f}", line.empty() ? 'M' : 'L', at.x, at.y);
            last = at;
        }
    }
    drawn_ += fmt::format("<path d='{}' {}/>\n", line, pen(colour, dashed));
}

void MapSheet::bodies(const DriveMoment& moment, bool own, std::string_view colour, double opacity) {
    const Model& model = recording_->model();
    const std::size_t units = model.vehicle.unit_count();
    for (std::size_t i = own ? 0 : units; i < (own ? units : moment.bodies.size()); ++i) {
        Bounds box;
        for (const Collider& collider : model.scene.bodies()[i].colliders) {
            box.include(collider.shape.bounds().low);
            box.include(collider.shape.bounds().high);
        }
        if (!box.empty()) {
            rectangle(moment.bodies[i], {{box.low.x, box.low.y}, {box.high.x, box.high.y}},
                      fmt::format("fill='{0}' fill-opacity='{1}' stroke='{0}' stroke-opacity='{2}'", colour,
                                  opacity, std::min(4 * opacity, 1.0)));
        }
    }
}

/// On a stalk, and aside from the marks before it.
void MapSheet::mark(PlanPose place, std::size_t number) {
    const PlanPoint at = pixel({place.x, place.y});
    PlanPoint head{at.x, at.y + (at.y > 50 ? -34 : 34)};
    const auto crowds = [&](PlanPoint other) { return std::hypot(other.x - head.x, other.y - head.y) < 23; };
    while (std::ranges::any_of(marks_, crowds)) {
        head.x += at.x > map_width / 2 ? -12 : 12;
    }
    marks_.push_back(head);
    drawn_ += fmt::format("<path d='M{:.1f} {:.1f}L{:.1f} {:.1f}' stroke='{}' stroke-width='1.5'/>\n", at.x,
                          at.y, head.x, head.y, mishap_colour) +
              numbered_mark(head.x, head.y, number);
}

void MapSheet::legend(const std::string& label, std::string_view colour, bool dashed) {
    const double y = height_ + legend_height / 2;
    legend_ += fmt::format("<path d='M{:.0f} {:.0f}h30' {}/><text x='{:.0f}' y='{:.0f}'>{}</text>\n",
                           legend_at_, y, pen(colour, dashed), legend_at_ + 37, y + 5, markup_text(label));
    legend_at_ += 62 + 7.6 * static_cast<double>(label.size());
}

std::string MapSheet::svg(const std::string& title) const {
    const double bar = nice_ticks(0, area_.length() / 2).at(1); // m
    const double y = height_ + legend_height / 2;
    return fmt::format(
        "<svg viewBox='0 0 {0} {1:.0f}' role='img' aria-label='{2}' font-size='14'>\n"
        "<svg width='{0}' height='{3:.0f}'>\n{4}</svg>\n{5}"
        "<path d='M{6} {7:.0f}v6h{8:.1f}v-6' fill='none' stroke='#333'/>"
        "<text x='{9:.0f}' y='{10:.0f}' text-anchor='end'>North is up · {11:g} m</text>\n</svg>\n",
        map_width, height_ + legend_height, markup_text(title), height_, drawn_, legend_, map_width - 1,
        y - 2, -bar * scale_, map_width - bar * scale_ - 8, y + 5, bar);
}

/// With every unit's place, so that a trailer is in the picture too.
void include_moment(PlanBox& area, const DriveMoment& moment, std::size_t units) {
    for (const PlanPose& unit : std::span(moment.bodies).first(units)) {
        area.include(PlanPoint{unit.x, unit.y});
    }
}

} // namespace

std::string drive_map(const RecordedLesson& recording, const Debrief& debrief) {
    const DriveTrace& trace = debrief.drive.trace;
    PlanBox area;
    for (const DriveTrace* each : {&trace, debrief.reference ? &debrief.reference->trace : &trace}) {
        for (const DriveMoment& moment : each->moments()) {
            include_moment(area, moment, recording.model().vehicle.unit_count());
        }
    }
    MapSheet map(recording, area, 0.55);
    map.legend("This drive", trainee_colour, false);
    if (debrief.reference) {
        map.path(debrief.reference->trace, "#222", true);
        map.legend("Reference", "#222", true);
    }
    const DriveMoment& last = trace.at(debrief.drive.result.duration);
    map.bodies(trace.moments().front(), true, trainee_colour, 0.12);
    map.bodies(last, false, "#444", 0.6);
    map.bodies(last, true, trainee_colour, 0.5);
    map.path(trace, trainee_colour, false);
    for (const auto& [time, number] : breaches_of(debrief.drive.result)) {
        map.mark(trace.at(time).pose, number);
    }
    return map.svg("Map of the drive");
}

std::string mishap_map(const RecordedLesson& recording, const Debrief& debrief, std::size_t deduction,
                       const Rerun* rerun) {
    constexpr int seconds_shown = 4;
    const DriveTrace& trace = debrief.drive.trace;
    const double time = debrief.drive.result.deductions[deduction].times.front();
    const std::size_t units = recording.model().vehicle.unit_count();
    const DriveMoment& moment = trace.at(time);
    PlanBox area;
    for (int before = -1; before <= seconds_shown; ++before) {
        include_moment(area, trace.at(time - before), units);
    }
    // A rerun that drove on is shown where the trainee came to grief.
    const DriveMoment* instead = nullptr;
    if (rerun != nullptr) {
        const DriveMoment& last = rerun->trace.moments().back();
        instead =
            std::abs(last.speed) < 0.1 ? &last : &rerun->trace.at(rerun->trace.time_at(moment.distance + 15));
        include_moment(area, *instead, units);
    }

    MapSheet map(recording, area, 0.36);
    map.legend("This drive, each second", mishap_colour, false);
    map.bodies(moment, false, "#444", 0.6);
    for (int before = seconds_shown; before >= 0; --before) {
        map.bodies(trace.at(time - before), true, mishap_colour, before == 0 ? 0.55 : 0.08);
    }
    map.path(trace, mishap_colour, false);
    if (instead != nullptr) {
        map.legend(rerun->wording, rerun_colour, true);
        map.bodies(*instead, true, rerun_colour, 0.45);
        map.path(rerun->trace, rerun_colour, true);
    }
    return map.svg("The last seconds, from above");
}

} // namespace driveloop
