#include "config/reader/vehicle/parts.h"

namespace driveloop {
namespace {

constexpr Column shaft_speed{"speed", Quantity::angular_speed, not_negative};

GearboxSettings read_gearbox(const Section& gearbox, const EngineSettings& engine) {
    const Checkpoint checkpoint(gearbox);
    GearboxSettings settings{
        .type = static_cast<GearboxType>(gearbox.choice("type", {"automatic", "automated", "manual"}, 0)),
        .ratios = gearbox.values("ratios", Quantity::number, positive)};
    if (checkpoint.clean() &&
        (settings.ratios.empty() ||
         std::ranges::adjacent_find(settings.ratios, std::less_equal{}) != settings.ratios.end())) {
        gearbox.refuse("ratios", "the ratios do not fall from each gear to the next",
                       "List input speed over output speed, from first gear up.");
    }
    if (engine.electric() && settings.type != GearboxType::automatic) {
        gearbox.refuse("type", "a motor has no clutch to shift with",
                       R"(Use type = "automatic", with one ratio or several.)");
    }
    // A motor reverses by turning backwards, through its first gear.
    settings.reverse_ratio =
        engine.electric() && !settings.ratios.empty()
            ? gearbox.value_or("reverse_ratio", settings.ratios.front(), Quantity::number, positive)
            : gearbox.value("reverse_ratio", Quantity::number, positive);
    settings.efficiency = gearbox.value_or("efficiency", 0.96, Quantity::number, efficiency_range);
    settings.drag = read_drag(gearbox, "drag");
    const double disc_or_turbine = (settings.type == GearboxType::automatic ? 0.15 : 0.06) * engine.inertia;
    settings.input_inertia = gearbox.value_or("input_inertia", disc_or_turbine, Quantity::inertia, positive);
    settings.output_inertia =
        gearbox.value_or("output_inertia", 0.15 * engine.inertia, Quantity::inertia, positive);
    settings.shift_time = gearbox.value_or("shift_time", 0.5, Quantity::time, {0.01, 10});
    return settings;
}

/// The last of these that is given counts, so that a polynomial can be laid over a vehicle that has a table.
Curve read_retarder_curve(const Section& retarder, double greatest_power, double top_speed) {
    std::optional<Curve> curve;
    if (retarder.has("torque")) {
        curve = read_curve(retarder, "torque", shaft_speed, {"torque", Quantity::torque, not_negative});
    }
    if (retarder.has("polynomial")) {
        curve = retarder_curve_from_polynomial(
            retarder.values("polynomial", Quantity::torque),
            retarder.value("polynomial_speed", Quantity::angular_speed, positive), 1.5 * top_speed);
    }
    if (!curve && greatest_power == unlimited) {
        retarder.refuse("torque", "the retarder's strength is not given",
                        "Give a torque table, a polynomial, or max_power.");
    }
    return curve ? *curve : retarder_curve_from_power(greatest_power, top_speed);
}

RetarderSettings read_retarder(const Section& retarder, const DrivelineSettings& driveline) {
    if (retarder.keys().empty()) {
        return {};
    }
    const bool engine_side = retarder.choice("side", {"engine", "wheels"}, 1) == 0;
    RetarderSettings settings{
        .shaft = engine_side ? input_shaft : output_shaft,
        .greatest_torque = retarder.value_or("max_torque", unlimited, Quantity::torque, positive),
        .greatest_power = retarder.value_or("max_power", unlimited, Quantity::power, positive),
        .stages = retarder.whole_or("stages", 0, {0, 20}),
        .response_lag = retarder.value_or("response_lag", 0.3, Quantity::time, {0, 10}),
        .idle_drag = read_drag(retarder, "idle_drag")};
    const double top_ratio =
        engine_side || driveline.gearbox.ratios.empty() ? 1 : driveline.gearbox.ratios.back();
    settings.torque = read_retarder_curve(retarder, settings.greatest_power,
                                          driveline.engine.curves.governed_speed / top_ratio);
    if (const auto file = read_vecto_key(retarder, "file", VectoKind::retarder_drag)) {
        settings.idle_drag = {(*file)[0], (*file)[1]};
    }
    settings.heat = read_heat(retarder, "", {.fade = {{zero_celsius + 130, zero_celsius + 170}, {1, 0}}});
    settings.heat.surroundings =
        retarder.value_or("coolant_temperature", ambient_temperature, Quantity::temperature, {200, 500});
    return settings;
}

std::vector<AxleDrive> read_axle_drives(const Section& vehicle, std::size_t axles) {
    std::vector<AxleDrive> drives;
    for (std::size_t a = 0; a < axles; ++a) {
        const Section section = vehicle.section("axle").section(std::to_string(a + 1));
        AxleDrive drive{a, section.value_or("drive_inertia", 0, Quantity::inertia, not_negative)};
        const double share = section.value_or("torque_reaction", 0, Quantity::number, {-2, 2});
        if (share != 0) {
            // A moment between the body and the axle, which presses the left wheel down.
            const AxleSettings axle = read_axle(section);
            drive.reaction = axle.solid ? Vec2{0, -share} : Vec2{-share / axle.track, share / axle.track};
        }
        if (share != 0 || drive.inertia > 0) {
            drives.push_back(drive);
        }
    }
    return drives;
}

} // namespace

DrivelineSettings read_driveline(const Section& vehicle, std::size_t axles) {
    DrivelineSettings driveline{.engine = read_engine(vehicle)};
    driveline.gearbox = read_gearbox(vehicle.section("gearbox"), driveline.engine);
    const bool automatic = driveline.gearbox.type == GearboxType::automatic;
    // Both are read if present, so that changing a gearbox's type leaves no unknown table behind.
    if (!driveline.engine.electric()) {
        const ConverterSettings converter =
            read_converter(vehicle.section("converter"), driveline.engine.curves);
        const ClutchSettings clutch = read_clutch(vehicle.section("clutch"), driveline.engine.curves);
        driveline.converter = automatic ? std::optional(converter) : std::nullopt;
        driveline.clutch = automatic ? std::nullopt : std::optional(clutch);
    }
    driveline.retarder = read_retarder(vehicle.section("retarder"), driveline);
    driveline.final_drive = read_final_drive(vehicle, axles);
    driveline.axle_drives = read_axle_drives(vehicle, axles);
    return driveline;
}

} // namespace driveloop
