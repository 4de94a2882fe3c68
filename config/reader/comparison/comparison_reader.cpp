#include "config/reader/comparison/comparison.h"
#include "config/reader/comparison/fitted_setting.h"
#include "config/reader/setup.h"
#include "config/reader/vehicle/parts.h"
#include "config/reader/world_reader.h"
#include "io/text/strings.h"

#include <fmt/core.h>

#include <algorithm>

namespace driveloop {
namespace {

/// After another problem: a key that is refused with no cause is neither read nor reported.
void pass_over(const Section& section, std::string_view key) {
    section.refuse(key, "", "");
}

std::string read_unit_key(const Section& section, Quantity quantity) {
    std::string unit = section.text_or("unit", "");
    try {
        if (!unit.empty()) {
            parse_unit(unit, quantity, section.origin("unit"));
        }
    } catch (const BadInput& error) {
        section.refuse("unit", error);
    }
    return unit;
}

class ComparisonReader {
public:
    explicit ComparisonReader(ComparisonSettings& settings) : settings_(&settings) {}

    void read_first_row(const Section& first_row) {
        const auto read = [&](const std::string& key, Quantity quantity) -> std::optional<ColumnId> {
            if (!first_row.has(key)) {
                return std::nullopt;
            }
            const ColumnId id = read_column(first_row, "first_row", key, quantity);
            settings_->columns[id].request.first_row_only = true;
            return id;
        };
        const FirstRow& row =
            settings_->first_row = {read("speed", Quantity::speed),
                                    read("lateral_speed", Quantity::speed),
                                    read("yaw_rate", Quantity::angular_speed),
                                    read("gear", Quantity::number),
                                    read("x", Quantity::length),
                                    read("y", Quantity::length),
                                    read("heading", Quantity::angle),
                                    first_row.value_or("lead_in", 0, Quantity::time, {0, 600})};
        if (row.lead_in > 0 && (row.yaw_rate || row.lateral_speed)) {
            first_row.refuse("lead_in", "a lead-in would wash out the first row's yaw rate and lateral speed",
                             "Remove them for a trace that starts steady, or else remove lead_in.");
        }
    }

    void read_input(const Section& inputs, const std::string& name) {
        const Section input = inputs.section(name);
        const std::optional<SignalId> id = read_signal(input, true);
        if (!id) {
            return;
        }
        const SignalInfo& signal = settings_->table[*id];
        if (settings_->sets(signal.name)) {
            input.refuse("signal", signal.name + " is given twice", "Keep one of its tables.");
        }
        ReplayedInput replayed{*id};
        if (input.has("value") && !input.has("column")) {
            replayed.value = input.value("value", quantity_of_signal(*id), {signal.low, signal.high});
        } else {
            replayed.column = read_column(inputs, "input", name, quantity_of_signal(*id));
            settings_->columns.back().whole = signal.whole;
        }
        settings_->inputs.push_back(replayed);
    }

    void read_wheel_angles(const Section& angles) {
        for (const std::string& name : angles.keys()) {
            const ColumnId column = read_column(angles, "road_wheel_angle", name, Quantity::angle);
            const auto offset = settings_->table.find("wheel." + name + ".steer_offset");
            if (name == "mean") {
                settings_->mean_wheel_angle = column;
                refuse_if_set(angles, name, "driver.steering");
            } else if (offset) {
                settings_->wheels.push_back(
                    {column, *offset, settings_->table.id("wheel." + name + ".angle")});
            } else {
                angles.refuse(name, "the vehicle has no wheel " + in_quotes(name),
                              "Name a wheel such as 1L or 2R, or mean for the first steered axle's mean.");
            }
        }
    }

    void read_held_speed(const Section& root) {
        if (root.has("hold_speed")) {
            settings_->held_speed = read_column(root, "", "hold_speed", Quantity::speed);
            refuse_if_set(root, "hold_speed", "driver.throttle");
            refuse_if_set(root, "hold_speed", "driver.brake");
        }
    }

    void read_compared(const Section& all, const std::string& name) {
        const Section section = all.section(name);
        const std::optional<SignalId> id = read_signal(section, false);
        if (!id) {
            return;
        }
        const Quantity quantity = quantity_of_signal(*id);
        ComparedSignal compared{*id,
                                read_column(all, "compare", name, quantity),
                                section.value_or("tolerance", 0, quantity, positive),
                                section.value_or("relative_tolerance", 0, Quantity::number, {0, 1, true}),
                                section.value_or("peak_tolerance", 0, quantity, positive),
                                section.value_or("fit_scale", 0, quantity, positive),
                                section.value_or("smoothing", 0, Quantity::time, {0, 600})};
        settings_->columns.back().required = false;
        if (section.has("only_while")) {
            const Section filter = section.section("only_while");
            ColumnMap map{.key = "compare." + name + ".only_while",
                          .request = {.name = filter.text("column"), .as_written = true}};
            compared.only_while = {settings_->columns.size(),
                                   filter.value_or("at_least", -unlimited, Quantity::number),
                                   filter.value_or("at_most", unlimited, Quantity::number)};
            settings_->columns.push_back(std::move(map));
        }
        settings_->compared.push_back(compared);
    }

private:
    Quantity quantity_of_signal(SignalId id) const {
        return quantity_of(settings_->table[id].unit).value_or(Quantity::number);
    }

    void refuse_if_set(const Section& section, const std::string& key, const std::string& input) const {
        if (settings_->sets(input)) {
            section.refuse(key, fmt::format("{} works {}, which an [input] table sets too", key, input),
                           "Keep one of the two.");
        }
    }

    /// After a problem the table's other keys are passed over, since their units are not known.
    std::optional<SignalId> read_signal(const Section& section, bool input) const {
        const Checkpoint checkpoint(section);
        const std::string name = section.text("signal");
        const SignalTable& table = settings_->table;
        const std::optional<SignalId> id = table.find(name);
        if (id && (table[*id].input || !input)) {
            return id;
        }
        if (checkpoint.clean()) {
            const auto guess = id ? std::nullopt : nearest_name(name, table.names());
            section.refuse("signal",
                           id ? name + " is set by the simulation, so it cannot be an input"
                              : "this vehicle has no signal " + in_quotes(name),
                           guess ? "Did you mean " + *guess + "?"
                           : id  ? "Compare it under [compare]. A speed to follow goes under [hold_speed]."
                                 : "`driveloop signals` lists them.");
        }
        for (const std::string& key : section.keys()) {
            pass_over(section, key);
        }
        return std::nullopt;
    }

    /// The key holds a column's name, or a table that says more.
    ColumnId read_column(const Section& parent, const std::string& parent_name, const std::string& key,
                         Quantity quantity) {
        ColumnMap map{.key = parent_name.empty() ? key : parent_name + "." + key,
                      .request = {.quantity = quantity}};
        if (parent.has_table(key)) {
            read_conversion(parent.section(key), map);
        } else {
            map.request.name = parent.text(key);
        }
        settings_->columns.push_back(std::move(map));
        return settings_->columns.size() - 1;
    }

    static void read_conversion(const Section& section, ColumnMap& map) {
        const Quantity quantity = map.request.quantity;
        map.request.name = section.text("column");
        map.request.unit = read_unit_key(section, quantity);
        map.required = !section.flag_or("optional", false);
        map.scale = section.value_or("scale", 1, Quantity::number);
        map.offset = section.value_or("offset", 0, quantity);
        map.delay = section.value_or("delay", 0, Quantity::time, {-60, 60});
        if (section.has("table")) {
            map.table = read_curve(section, "table", {"logged"}, {"value", quantity});
            map.request.as_written = true;
        }
    }

    ComparisonSettings* settings_;
};

std::optional<Stretch> read_stretch(const Section& fit, std::string_view key) {
    if (!fit.has(key)) {
        return std::nullopt;
    }
    const Checkpoint checkpoint(fit);
    const std::vector<double> ends = fit.values(key, Quantity::time, any_value, 2);
    if (checkpoint.clean() && ends[1] <= ends[0]) {
        fit.refuse(key, "this stretch does not end after it begins",
                   R"(Write, for example, ["0 s", "150 s"].)");
    }
    return Stretch{ends[0], ends[1]};
}

FitSettings read_fit(const Section& fit) {
    FitSettings settings{read_stretch(fit, "fit_on"), read_stretch(fit, "judge_on")};
    const Section parameters = fit.section("parameter");
    for (const std::string& name : parameters.keys()) {
        const Section parameter = parameters.section(name);
        settings.parameters.push_back({name, parameter.texts("keys"), parameter.text("lowest"),
                                       parameter.text("highest"), parameter.origin("keys")});
        if (settings.parameters.back().keys.empty()) {
            parameter.refuse("keys", "the parameter " + in_quotes(name) + " moves no key",
                             R"(Write, for example, keys = ["vehicle.body.drag_area"].)");
        }
    }
    return settings;
}

} // namespace

bool ComparisonSettings::sets(std::string_view input) const {
    return std::ranges::any_of(inputs,
                               [&](const ReplayedInput& each) { return table[each.signal].name == input; });
}

ComparisonSettings read_comparison(const Document& document) {
    const Section root = document.root();
    ComparisonSettings settings{.world = read_world(root)};
    if (root.problem_count() > 0) {
        // Without a vehicle there are no signals to check the rest against.
        for (const char* key :
             {"time", "first_row", "input", "road_wheel_angle", "hold_speed", "compare", "fit"}) {
            pass_over(root, key);
        }
        document.finish();
    }
    settings.table = compile(settings.world)->table;
    const Section time = root.section("time");
    settings.time = {time.text_or("column", ""), Quantity::time, read_unit_key(time, Quantity::time)};

    ComparisonReader reader(settings);
    reader.read_first_row(root.section("first_row"));
    for (const std::string& name : root.section("input").keys()) {
        reader.read_input(root.section("input"), name);
    }
    reader.read_wheel_angles(root.section("road_wheel_angle"));
    reader.read_held_speed(root);
    for (const std::string& name : root.section("compare").keys()) {
        reader.read_compared(root.section("compare"), name);
    }
    settings.fit = read_fit(root.section("fit"));
    document.finish();
    return settings;
}

std::string summarise_comparison(const std::string& name) {
    const Document document = load_setup({.scenario = name, .kind = FileKind::comparison});
    const ComparisonSettings settings = read_comparison(document);
    const AdjustableSetup checked(document, settings.fit.parameters);
    std::vector<std::string> start;
    std::vector<std::string> replayed;
    std::vector<std::string> compared;
    for (const ColumnMap& column : settings.columns) {
        if (!column.key.starts_with("compare.")) {
            (column.request.first_row_only ? start : replayed).push_back(column.request.name);
        }
    }
    compared.reserve(settings.compared.size());
    for (const ComparedSignal& each : settings.compared) {
        compared.push_back(settings.table[each.signal].name);
    }
    const auto listed = [](const std::vector<std::string>& names) {
        return names.empty() ? "nothing" : joined(names);
    };
    return fmt::format("{}\nreads {} from the first row, and replays {}\ncompares {}; {} parameters to fit",
                       summarise(settings.world.vehicle), listed(start), listed(replayed), listed(compared),
                       checked.settings().size());
}

} // namespace driveloop
