#include "config/reader/vehicle/parts.h"

#include <fmt/format.h>

namespace driveloop {
namespace {

constexpr Column speed_ratio{"speed ratio", Quantity::number, {-10, 1000}};
constexpr Column torque_ratio{"torque ratio", Quantity::number, not_negative};

struct ConverterTable {
    std::string key;
    Columns columns; ///< speed ratio, torque ratio, and pump torque at 1000 rpm
};

/// The last of these that is given counts, so that a file can be laid over a vehicle that has a table.
ConverterTable read_table(const Section& converter) {
    ConverterTable table;
    if (converter.has("torque_at_1000_rpm")) {
        table = {"torque_at_1000_rpm",
                 converter.table("torque_at_1000_rpm",
                                 {speed_ratio, torque_ratio, {"pump torque", Quantity::torque}})};
    }
    if (converter.has("k_factor")) {
        table = {"k_factor",
                 converter.table("k_factor",
                                 {speed_ratio, torque_ratio, {"K factor", Quantity::number, positive}})};
        for (std::size_t row = 0; !table.columns.empty() && row < table.columns[0].size(); ++row) {
            // K is the pump's rpm over the root of its torque in N·m. The torque changes sign on overrun.
            const double ratio = table.columns[0][row];
            table.columns[2][row] =
                ratio == 1 ? 0 : std::copysign(square(1000 / table.columns[2][row]), 1 - ratio);
        }
    }
    if (auto file = read_vecto_key(converter, "file", VectoKind::converter)) {
        table = {"file", std::move(*file)};
    }
    return table;
}

bool check_table(const Section& converter, const ConverterTable& table) {
    const Checkpoint checkpoint(converter);
    const auto& [ratios, multiplications, torques] =
        std::tie(table.columns[0], table.columns[1], table.columns[2]);
    if (ratios.front() >= 1) {
        converter.refuse(table.key, "the table has no row below a speed ratio of 1",
                         "Start it at stall, speed ratio 0.");
    }
    for (std::size_t row = 0; row < ratios.size() && checkpoint.clean(); ++row) {
        // Power in less power out is the pump's torque × its speed × (1 − speed ratio × torque ratio).
        if (torques[row] * (1 - ratios[row] * multiplications[row]) < -0.02 * std::abs(torques[0])) {
            converter.refuse(
                table.key,
                fmt::format("at speed ratio {:g} the converter would give more power than it takes",
                            ratios[row]),
                "Keep speed ratio × torque ratio at most 1 while the torque is positive.");
        }
    }
    return checkpoint.clean();
}

} // namespace

ConverterSettings read_converter(const Section& converter, const EngineCurves& engine) {
    const double scale = converter.value_or("scale", 1, Quantity::number, {0.05, 20});
    const double stall_speed = converter.value_or("stall_speed", peak_torque_speed(engine.full_load),
                                                  Quantity::angular_speed, positive);
    const double stall_ratio = converter.value_or("stall_ratio", 2, Quantity::number, {1, 10});
    const double stall_k = converter.value_or("stall_k_factor", 0, Quantity::number, positive);
    ConverterTable table = read_table(converter);
    if (table.columns.empty() || table.columns[0].empty() || !check_table(converter, table)) {
        return stall_k > 0
                   ? default_converter(stall_k * rpm, scale, stall_ratio)
                   : default_converter(stall_speed, scale * engine.full_load(stall_speed), stall_ratio);
    }
    for (double& torque : table.columns[2]) {
        torque *= scale / square(1000 * rpm);
    }
    return with_overrun({{table.columns[0], table.columns[2]}, {table.columns[0], table.columns[1]}});
}

ClutchSettings read_clutch(const Section& clutch, const EngineCurves& engine) {
    const double peak = engine.full_load.greatest();
    ClutchSettings settings{.torque = clutch.value_or("torque", 1.6 * peak, Quantity::torque, positive)};
    settings.bite_point = clutch.value_or("bite_point", settings.bite_point, Quantity::number, fraction);
    settings.engaged_point =
        clutch.value_or("engaged_point", settings.engaged_point, Quantity::number, fraction);
    if (settings.engaged_point >= settings.bite_point) {
        clutch.refuse("engaged_point", "the clutch would be fully engaged before it bites",
                      fmt::format("The pedal is 1 when pressed, so give less than the bite point of {:g}.",
                                  settings.bite_point));
    }
    // A pressure plate and the flywheel's face have about 20 g of iron for each N·m of the engine.
    settings.heat = read_heat(clutch, "",
                              {.capacity = 9 * peak,
                               .cooling = 0.03 * peak,
                               .fade = {{zero_celsius + 250, zero_celsius + 450}, {1, 0.4}}});
    return settings;
}

} // namespace driveloop
