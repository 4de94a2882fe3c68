#include "rt_core/world/model.h"

#include "rt_core/math/float_mode.h"

namespace driveloop {
namespace {

OtherVehicle add_other(const OtherVehicleSettings& settings, const WorldSettings& world, SignalTable& table) {
    WorldSettings own{
        .step = world.step, .ground = world.ground, .vehicle = settings.vehicle, .start = settings.start};
    own.ground.soil = {}; // it drives on the world's
    const auto model = std::make_shared<Model>(own);
    OtherVehicle other{"other." + settings.name + ".", model, table.size()};
    // Nobody sits in it, so it has no part in the world's arrays for a platform's signals.
    SignalTable kept;
    for (SignalId id = 0; id < model->vehicle_signals; ++id) {
        SignalInfo signal = model->table[id];
        signal.input ? kept.add_input(signal) : kept.add_output(signal);
        signal.name.insert(0, other.prefix);
        signal.input ? table.add_input(signal) : table.add_output(signal);
    }
    model->table = model->own_table = kept;
    return other;
}

void add_units(const Vehicle& vehicle, std::vector<BodySettings> units, std::vector<BodySettings>& bodies) {
    units.resize(vehicle.unit_count());
    for (std::size_t u = 0; u < units.size(); ++u) {
        units[u].move_frame_to(vehicle.chain().units()[u].unit().origin());
        bodies.push_back(std::move(units[u]));
    }
}

void build_scene(const WorldSettings& settings, Model& model) {
    std::vector<BodySettings> bodies;
    std::vector<std::size_t> chains{model.vehicle.unit_count()};
    std::vector<std::string> prefixes{""};
    add_units(model.vehicle, settings.bodies, bodies);
    for (const OtherVehicleSettings& each : settings.others) {
        OtherVehicle& other = model.others.emplace_back(add_other(each, settings, model.table));
        other.first_body = bodies.size();
        add_units(other.model->vehicle, each.bodies, bodies);
        chains.push_back(other.model->vehicle.unit_count());
        prefixes.push_back(other.prefix);
    }
    model.first_animated_body = bodies.size();
    for (const AnimationSettings& animation : settings.animations) {
        bodies.push_back(animation.body);
    }
    bodies.insert(bodies.end(), settings.objects.begin(), settings.objects.end());
    model.scene = Scene(std::move(bodies), chains, settings.contact, settings.step);
    model.scene_signals = SceneSignals(model.scene, prefixes, model.table);
}

} // namespace

Model::Model(const WorldSettings& settings)
    : step(settings.step), start(settings.start), ground(settings.ground), soil(settings.ground.soil, step),
      air_density(settings.ground.air_density), driver(table),
      road_grade(table.add_input({"road.grade", "1",
                                  "a further rise per metre along the heading, made by tilting gravity",
                                  false, -1, 1})),
      safety(driver, step, table), faults(settings.faults, step, table),
      vehicle(settings.vehicle, step, table), vehicle_signals(table.size()),
      platform(settings.platform, step, table),
      soil_outputs(
          table, "soil.",
          {{"tiles", "1", "tiles of the soil's pool that are in use", whole_number},
           {"reused", "1", "tiles whose ruts were forgotten because the pool was full", whole_number},
           {"capped", "1", "times that the soil reached a bound on its cells or iterations", whole_number}}) {
    if (settings.vehicle.head) {
        head = *settings.vehicle.head - vehicle.chassis().unit().origin();
    }
    for (const SignalInfo& signal : settings.port_signals) {
        table.add_input(signal);
    }
    for (const AnimationSettings& animation : settings.animations) {
        animations.emplace_back(animation, table);
    }
    own_table = table;
    build_scene(settings, *this);
}

std::shared_ptr<const Model> compile(const WorldSettings& settings) {
    const FloatMode mode;
    return std::make_shared<const Model>(settings);
}

} // namespace driveloop
