#include "tools/view/screen/instruments.h"

#include "tools/view/screen/pen.h"
#include "tools/view/stage.h"

#include <fmt/core.h>

namespace driveloop {
namespace {

constexpr double kmh = 1 / 3.6;            ///< m/s
constexpr double hot_brake = 273.15 + 300; ///< K
constexpr double middle_left = 372;
constexpr double middle_right = 628;

struct Dial {
    double value = 0;
    double full = 0;
    double step = 0; ///< between figures
    double red_from = unlimited;
    std::string reading;
    std::string unit;
};

void draw_dial(const Pen& pen, PlanPoint centre, const Dial& dial) {
    const auto angle = [&](double value) { return (0.8 + 1.4 * clamp01(value / dial.full)) * math::pi; };
    const auto at = [&](double value, double radius) {
        return PlanPoint{centre.x + radius * std::cos(angle(value)),
                         centre.y + radius * std::sin(angle(value))};
    };
    pen.disc(centre, 174, IM_COL32(70, 78, 88, 255));
    pen.disc(centre, 171, IM_COL32(17, 21, 27, 255));
    pen.arc(centre, 163, angle(0), angle(dial.value), ink::blue, 9);
    pen.arc(centre, 163, angle(dial.red_from), angle(dial.full), ink::red, 9);
    for (int tick = 0; tick * dial.step / 2 < dial.full + 1e-6; ++tick) {
        const double value = tick * dial.step / 2;
        const bool figured = tick % 2 == 0;
        pen.line(at(value, figured ? 141 : 148), at(value, 157), figured ? ink::white : ink::grey,
                 figured ? 4 : 3);
        if (figured) {
            pen.text(at(value, 112), fmt::format("{:g}", value),
                     {29, value >= dial.red_from ? ink::red : ink::white, Face::bold});
        }
    }
    pen.line(centre, at(dial.value, 146), IM_COL32(255, 96, 48, 255), 7);
    pen.disc(centre, 20, IM_COL32(56, 62, 70, 255));
    pen.text({centre.x, centre.y + 94}, dial.reading, {58, ink::white, Face::bold});
    pen.text({centre.x, centre.y + 138}, dial.unit, {26, ink::grey, Face::bold});
}

/// A range that holds `most` in at most seven round steps.
Dial scale_for(double most, std::initializer_list<double> steps) {
    const auto* fitting = std::ranges::find_if(steps, [&](double step) { return most <= 7 * step; });
    const double step = fitting != steps.end() ? *fitting : std::ceil(most / 70) * 10;
    return {.full = std::max(std::ceil(most / step), 1.0) * step, .step = step};
}

void draw_dials(const Pen& pen, const Stage& stage) {
    const VehicleSettings& vehicle = stage.setup().world.vehicle;
    const DrivelineSettings& driveline = vehicle.driveline;
    const double governed = driveline.engine.curves.governed_speed;
    const double radius =
        vehicle.unit.tracks ? vehicle.unit.tracks->sprocket.radius : vehicle.unit.tyres[0].radius;
    const double ratio = driveline.gearbox.ratios.back() *
                         overall_ratio(wheel_shares(driveline.final_drive.differentials,
                                                    driveline.final_drive.first, 2 * axle_count(vehicle)));
    Dial speed = scale_for(std::min(governed / ratio * radius / kmh, vehicle.brakes.air ? 120.0 : 240.0),
                           {10, 20, 40});
    speed.value = std::abs(stage.signal("body.vx")) / kmh;
    speed.reading = fmt::format("{:.0f}", speed.value);
    speed.unit = "km/h";
    draw_dial(pen, {184, 182}, speed);

    const double figure = governed / rpm < 3200 ? 100 : 1000; // rpm for each unit of the scale
    const double engine = std::abs(stage.signal("engine.speed")) / rpm;
    Dial revs = scale_for(1.06 * governed / rpm / figure, {1, 2, 5});
    revs.value = engine / figure;
    revs.red_from = governed / rpm / figure;
    revs.reading = fmt::format("{:.0f}", 10 * std::round(engine / 10));
    revs.unit = "rpm";
    draw_dial(pen, {816, 182}, revs);
}

std::string gear_of(const Stage& stage) {
    const double gear = stage.signal("gearbox.gear");
    if (gear > 0) {
        const bool by_hand = stage.signal("driver.gear") > 0 ||
                             stage.setup().world.vehicle.driveline.gearbox.type == GearboxType::manual;
        return fmt::format("{}{:.0f}", by_hand ? "" : "D", gear);
    }
    return gear < 0 ? "R" : stage.signal("driver.selector") > 1 ? "P" : "N";
}

/// Of the driven vehicle's signals whose names begin and end so.
double greatest(const Stage& stage, std::string_view beginning, std::string_view ending) {
    double most = 0;
    for (SignalId id = 0; id < stage.table().size(); ++id) {
        if (const std::string& name = stage.table()[id].name;
            name.starts_with(beginning) && name.ends_with(ending)) {
            most = std::max(most, stage.signals()[id]);
        }
    }
    return most;
}

void draw_lamps(const Pen& pen, const Stage& stage) {
    struct Lamp {
        const char* label;
        bool lit;
        ImU32 colour;
    };
    const auto on = [&](std::string_view name) { return stage.signal(name) > 0.1; };
    const std::array<Lamp, 12> lamps{{
        {"(P)", on("brakes.parking"), ink::red},
        {"AIR", on("air.low_warning"), ink::red},
        {"ENG", !on("engine.running"), ink::red},
        {"ABS", on("abs.active") || on("abs.off"), ink::amber},
        {"ESP", on("esp.active") || on("traction.active") || on("roll_stability.active"), ink::amber},
        {"HOT", greatest(stage, "wheel.", ".brake_temperature") > hot_brake, ink::amber},
        {"DIFF", on("driver.diff_lock") || greatest(stage, "differential.", ".lock") > 0, ink::amber},
        {"LOW", on("transfer_case.low_range"), ink::amber},
        {"HOLD", on("hill_hold.active"), ink::green},
        {"EXH", on("driver.engine_brake"), ink::green},
        {"CC", on("cruise.active"), ink::green},
        {"TRL", greatest(stage, "unit.", ".joint.latched") > 0, ink::green},
    }};
    constexpr double width = (middle_right - middle_left + 6) / 3;
    for (std::size_t i = 0; i < lamps.size(); ++i) {
        const auto& [label, lit, colour] = lamps.at(i);
        const std::size_t row = i / 3;
        const PlanPoint corner{middle_left + width * static_cast<double>(i % 3),
                               96 + 38 * static_cast<double>(row)};
        const PlanBox area{corner, {corner.x + width - 6, corner.y + 33}};
        pen.box(area, lit ? colour : IM_COL32(20, 24, 30, 255), 7);
        pen.text(area.centre(), label, {26, lit ? ink::black : ink::faint, Face::bold});
    }
}

void draw_bar(const Pen& pen, int row, const char* label, double share, const std::string& reading,
              ImU32 colour) {
    const double y = 272 + 34 * row;
    constexpr double from = middle_left + 72;
    constexpr double to = middle_right - 62;
    pen.text({middle_left - 14, y}, label, {26, ink::grey, Face::bold}, {0, 0.5});
    pen.box({{from, y - 8}, {to, y + 8}}, ink::faint, 3);
    pen.box({{from, y - 8}, {blend(from, to, clamp01(share)), y + 8}}, colour, 3);
    pen.text({middle_right + 14, y}, reading, {28, ink::white, Face::bold}, {1, 0.5});
}

} // namespace

void draw_instruments(const Pen& pen, const Stage& stage) {
    draw_dials(pen, stage);
    pen.text({500, 48}, gear_of(stage),
             {76, stage.signal("gearbox.shifting") != 0 ? ink::grey : ink::white, Face::bold});
    draw_lamps(pen, stage);
    int row = 0;
    if (const auto& air = stage.setup().world.vehicle.brakes.air) {
        for (const auto& [label, name] : {std::pair{"Air 1", "air.front_tank"}, {"Air 2", "air.rear_tank"}}) {
            const double pressure = stage.signal(name);
            draw_bar(pen, row++, label, pressure / (1.1 * air->cut_out),
                     fmt::format("{:.1f}", pressure / bar),
                     pressure < air->warning_pressure ? ink::red : ink::green);
        }
    }
    if (stage.signal("retarder.reference_torque") > 0) {
        const double lever = stage.signal("driver.retarder");
        draw_bar(pen, row++, "Ret", lever, fmt::format("{:.0f}", 100 * lever), ink::blue);
    }
    if (row < 2) {
        pen.text({500, 330}, fmt::format("{:.1f} km", stage.signal("body.distance") / 1000),
                 {28, ink::grey, Face::bold});
    }
}

} // namespace driveloop
