#include "config/reader/vehicle/parts.h"

#include <fmt/format.h>

namespace driveloop {
namespace {

std::vector<std::size_t> read_outputs(const Section& section, const std::vector<std::string>& names) {
    std::vector<std::size_t> outputs;
    const std::vector<std::string> given = section.texts("outputs");
    if (given.size() != 2) {
        section.refuse("outputs", "this differential does not drive an axle, nor two other differentials",
                       R"(Give axle = NUMBER, or outputs = ["NAME", "NAME"].)");
    }
    for (const std::string& name : given) {
        if (const auto found = std::ranges::find(names, name); found != names.end()) {
            outputs.push_back(static_cast<std::size_t>(found - names.begin()));
        } else {
            section.refuse("outputs", fmt::format("there is no [differential.{}]", name),
                           fmt::format("Name one of: {}.", fmt::join(names, ", ")));
        }
    }
    return outputs;
}

void read_locking(const Section& section, DifferentialSettings& settings) {
    settings.type =
        static_cast<DifferentialType>(section.choice("type", {"open", "limited_slip", "lockable"}, 0));
    const double preload = section.value_or("preload", 0, Quantity::torque, not_negative);
    const double bias = section.value_or("bias_ratio", 2.5, Quantity::number, {1, 50});
    // A dog clutch is stronger than the shafts beside it.
    const double lock = section.value_or("lock_torque", 1e6, Quantity::torque, positive);
    if (settings.type == DifferentialType::limited_slip) {
        settings.locking_torque = preload;
        settings.locking_share = (bias - 1) / (bias + 1);
    } else if (settings.type == DifferentialType::lockable) {
        settings.locking_torque = lock;
    }
}

DifferentialSettings read_differential(const Section& section, const std::string& name,
                                       const std::vector<std::string>& names, std::size_t axles) {
    DifferentialSettings settings{.name = name};
    if (section.has("axle")) {
        settings.axle = section.whole("axle", {1, std::max(static_cast<double>(axles), 1.0)}) - 1;
        settings.hub_ratio = section.value_or("hub_ratio", 1, Quantity::number, positive);
    } else {
        settings.outputs = read_outputs(section, names);
        settings.split = section.value_or("split", 0.5, Quantity::number, {0.05, 0.95});
    }
    settings.ratio = section.value_or("ratio", 1, Quantity::number, positive);
    settings.efficiency = section.value_or("efficiency", 0.97, Quantity::number, efficiency_range);
    settings.drag = read_drag(section, "drag");
    read_locking(section, settings);
    return settings;
}

/// Gives the differential that each one is driven by, or refuses a part that is driven twice.
std::vector<std::optional<std::size_t>>
find_drivers(const Section& all, const std::vector<DifferentialSettings>& tree, std::size_t axles) {
    std::vector<std::optional<std::size_t>> drivers(tree.size() + axles);
    for (std::size_t node = 0; node < tree.size(); ++node) {
        const auto& axle = tree[node].axle;
        for (const std::size_t part : axle ? std::vector{tree.size() + *axle} : tree[node].outputs) {
            if (const auto other = drivers[part]) {
                all.section(tree[node].name)
                    .refuse(axle ? "axle" : "outputs",
                            fmt::format("the driveline has a loop: {} is driven by both {} and {}",
                                        axle ? fmt::format("axle {}", *axle + 1) : tree[part].name,
                                        tree[*other].name, tree[node].name),
                            "Drive each part from one differential only.");
            }
            drivers[part] = node;
        }
    }
    drivers.resize(tree.size());
    return drivers;
}

/// The gearbox drives the one differential that no other does.
std::size_t find_root(const Section& all, const std::vector<DifferentialSettings>& tree, std::size_t axles) {
    const auto drivers = find_drivers(all, tree, axles);
    const auto root =
        static_cast<std::size_t>(std::ranges::find(drivers, std::optional<std::size_t>{}) - drivers.begin());
    for (std::size_t node = 0; node < tree.size(); ++node) {
        std::size_t top = node;
        for (std::size_t hops = 0; hops <= tree.size(); ++hops) {
            top = drivers[top].value_or(top);
        }
        if (drivers[top]) {
            all.refuse(tree[top].name,
                       fmt::format("the driveline has a loop: {} drives itself", tree[top].name),
                       "Let outputs lead only towards the wheels.");
            break;
        }
        if (top == node && node != root) {
            all.refuse(
                tree[node].name,
                fmt::format("{} is not connected: the gearbox drives {}, and nothing drives this",
                            tree[node].name, tree[root].name),
                fmt::format(R"(Join them with a [differential.centre] that has outputs = ["{}", "{}"].)",
                            tree[root].name, tree[node].name));
        }
    }
    return root;
}

} // namespace

FinalDriveSettings read_final_drive(const Section& vehicle, std::size_t axles) {
    FinalDriveSettings drive;
    const Checkpoint checkpoint(vehicle);
    const Section all = vehicle.section("differential");
    const std::vector<std::string> names = signal_names(all, "differential");
    if (names.empty()) {
        vehicle.refuse("differential", "no axle is driven",
                       "Add a table such as [differential.rear] with axle = 2 and its ratio.");
    }
    for (const std::string& name : names) {
        drive.differentials.push_back(read_differential(all.section(name), name, names, axles));
    }
    if (checkpoint.clean() && axles > 0) {
        drive.first = find_root(all, drive.differentials, axles);
    }
    drive.low_range = vehicle.section("transfer_case").value_or("low_range", 1, Quantity::number, {1, 20});
    const Section shaft = vehicle.section("propeller_shaft");
    if (!shaft.keys().empty()) {
        drive.shaft_stiffness = shaft.value("stiffness", Quantity::angular_stiffness, positive);
        drive.shaft_damping =
            shaft.value_or("damping", 0.002 * drive.shaft_stiffness, Quantity::angular_damping, not_negative);
    }
    return drive;
}

} // namespace driveloop
