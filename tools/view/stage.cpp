#include "tools/view/stage.h"

#include "config/reader/bodies/body_reader.h"
#include "config/reader/recorded_setup.h"
#include "rt_core/lesson/lesson_settings.h"
#include "rt_core/terrain/spline_road.h"
#include "rt_core/world/model.h"
#include "tools/view/vehicle/coachwork.h"
#include "tools/view/world/object_shapes.h"

namespace driveloop {

Stage::Stage(const ViewRun& run, const std::vector<std::string>& overrides, const Lettering& lettering)
    : Stage(load_recorded_setup(run.settings, run.title + " (its settings)", overrides), run, lettering) {}

Stage::Stage(const Document& document, const ViewRun& run, const Lettering& lettering)
    : setup_(read_setup(document)), appearance_(read_appearance(document.root())),
      model_(compile(setup_.world)), landscape_(setup_.world.ground, appearance_.aerials),
      terrain_(landscape_), roadworks_(landscape_, setup_.world.ground, appearance_, lesson(), lettering),
      woods_(landscape_, appearance_.trees), trails_(landscape_), signals_(model_->table.size()) {
    const WorldSettings& world = setup_.world;
    add_vehicle(world.vehicle, world.bodies, *model_, 0);
    for (std::size_t i = 0; i < world.others.size(); ++i) {
        add_vehicle(world.others[i].vehicle, world.others[i].bodies, *model_->others[i].model,
                    model_->others[i].first_signal);
    }
    add_objects();
    add_animations(document.root());
    clear_the_way();
    for (const std::string& name : run.signals) {
        const std::optional<SignalId> id = table().find(name);
        sources_.push_back({id, id && table()[*id].whole, name.ends_with(".yaw") || name.ends_with(".roll")});
    }
}

Stage::~Stage() = default;

const SignalTable& Stage::table() const noexcept {
    return model_->table;
}

const LessonSettings* Stage::lesson() const noexcept {
    return setup_.scenario ? setup_.scenario->lesson.get() : nullptr;
}

const UnitFigure& Stage::seat() const {
    return *std::ranges::find_if(units(), [](const UnitFigure& unit) { return unit.plan().eye.has_value(); });
}

void Stage::add_vehicle(const VehicleSettings& settings, const std::vector<BodySettings>& bodies,
                        const Model& model, SignalId first_signal) {
    std::vector<BodyPlan> plans =
        plan_bodies(settings, bodies, appearance_.vehicles.at(bodies[0].name), vehicles_.size());
    const auto repaint = appearance_.colours.find(bodies[0].name);
    Fleet& fleet = vehicles_.emplace_back(Fleet{.first_signal = first_signal});
    for (std::size_t u = 0; u < plans.size(); ++u) {
        plans[u].colour = repaint != appearance_.colours.end() ? repaint->second : plans[u].colour;
        fleet.units.emplace_back(std::move(plans[u]), model.vehicle.chain().units()[u], model.table,
                                 unit_prefix(settings, u),
                                 u >= own_unit_count(settings) ? &settings.followers[u - 1].legs : nullptr);
    }
}

void Stage::add_objects() {
    for (const BodySettings& body : setup_.world.objects) {
        const Panels panels = object_panels(body, appearance_);
        const Placement placement{body.position, to_matrix(body.orientation)};
        if (body.kind == BodyKind::loose) {
            movers_.push_back({Mesh(panels), {table(), body.name + "."}});
        } else {
            fixtures_.at(body.position).add(panels, placement);
        }
        for (const BodyShape& shape : body.shapes) {
            const Vec3 centre = placement * shape.centre;
            woods_.keep_clear({centre.x, centre.y}, std::min(shape.outer_radius(), 40.0) + 3);
        }
    }
}

void Stage::add_animations(const Section& root) {
    for (const AnimationSettings& animation : setup_.world.animations) {
        const std::string name = "animation." + animation.name;
        Mover& mover = movers_.emplace_back(Mover{Mesh(), {table(), name + "."}, true});
        const auto look = appearance_.vehicles.find(name);
        if (look == appearance_.vehicles.end()) {
            mover.mesh.add(object_panels(animation.body, appearance_));
            continue;
        }
        const Section file = root.section("animation").section(animation.name).section("vehicle");
        const VehicleSettings vehicle = read_vehicle(file);
        BodyPlan plan = plan_bodies(vehicle, read_vehicle_bodies(file, name, setup_.world.contact.materials),
                                    look->second, movers_.size())[0];
        plan.colour = appearance_.colours.contains(name) ? appearance_.colours.at(name) : plan.colour;
        Coachwork work = build_coachwork(plan);
        append(work.body, work.glazing);
        for (std::size_t wheel = 0; wheel < 2 * plan.unit.axles.size() && !plan.unit.tracks; ++wheel) {
            const AxleSettings& axle = plan.unit.axles[wheel / 2];
            const TyreSettings& tyre = plan.unit.tyres[wheel / 2];
            append(work.body, tyre_panels(tyre.radius, tyre.width),
                   {{axle.x, (wheel % 2 == 0 ? 0.5 : -0.5) * axle.track, tyre.radius}});
        }
        mover.mesh.add(work.body, {{-laden_body(plan.unit).centre.x, 0, 0}});
    }
}

void Stage::clear_the_way() {
    const auto clear_along = [&](const GroundPath& path) {
        for (int step = 0; step * 6 < std::min(path.length(), 1e5) + 30; ++step) {
            const GroundPose pose = path.at(step * 6).pose;
            woods_.keep_clear({pose.x, pose.y}, 10);
        }
    };
    const WorldSettings& world = setup_.world;
    woods_.keep_clear({world.start.x, world.start.y}, 30);
    for (const AnimationSettings& animation : world.animations) {
        clear_along(animation.path);
    }
    for (const StepSettings& step :
         setup_.scenario ? std::span(setup_.scenario->steps) : std::span<StepSettings>()) {
        if (step.follow && step.follow->path && !step.follow->from_here) {
            clear_along(*step.follow->path);
        }
    }
    if (lesson() != nullptr && lesson()->route) {
        clear_along(*lesson()->route);
    }
    for (const Sign& sign : appearance_.signs) {
        woods_.keep_clear({sign.pose.x, sign.pose.y}, 8);
    }
    for (const PlacedLayer& placed : world.ground.layers) {
        const SplineRoadSettings road = road_of(*placed.layer).value_or(SplineRoadSettings());
        for (const Vec3& point : road.points) {
            woods_.keep_clear(PlanFrame(placed.pose).to_world({point.x, point.y}), road.width / 2 + 2);
        }
    }
}

void Stage::unpack(const ViewFrame& frame) {
    constexpr double absurd = 1e12; // a run that has failed may publish anything
    for (std::size_t i = 0; i < std::min(sources_.size(), frame.values.size()); ++i) {
        if (const auto id = sources_[i].id; id && std::abs(frame.values[i]) < absurd) {
            signals_[*id] = frame.values[i];
        }
    }
}

void Stage::pose_vehicles(double elapsed) {
    for (Fleet& fleet : vehicles_) {
        for (UnitFigure& unit : fleet.units) {
            unit.pose(signals().subspan(fleet.first_signal), elapsed);
        }
    }
}

void Stage::pass(const ViewFrame& frame) {
    unpack(frame);
    pose_vehicles(0);
    std::vector<Footfall> footfalls;
    for (const Fleet& fleet : vehicles_) {
        for (const UnitFigure& unit : fleet.units) {
            unit.add_footfalls(signals().subspan(fleet.first_signal), footfalls);
        }
    }
    trails_.follow({frame.time, signal("body.distance")}, footfalls);
}

void Stage::move_to(const BetweenFrames& moment) {
    unpack(*moment.before);
    const std::vector<double> before = signals_;
    unpack(*moment.after);
    const auto change = [&](std::string_view name) {
        return signal(name) - SignalTap(table(), name)(before);
    };
    // Nothing lies between the two sides of a rewind.
    const double share = change("body.distance") < 0 || change("station.rewinds") != 0 ? 1 : moment.share;
    for (const auto& [id, whole, wraps] : sources_) {
        if (id && share < 1) {
            const double step = signals_[*id] - before[*id];
            signals_[*id] = before[*id] + (whole ? 0 : share * (wraps ? wrapped_angle(step) : step));
        }
    }
    const double time = blend(moment.before->time, moment.after->time, share);
    pose_vehicles(signal("station.frozen") != 0 ? 0 : time - time_);
    time_ = time;
}

Items Stage::items(const Vec3& eye, Deadline deadline, bool forces) {
    Items items;
    terrain_.show(eye, deadline, items);
    roadworks_.show(items);
    woods_.show(eye, deadline, items);
    trails_.show(items);
    for (Fleet& fleet : vehicles_) {
        const bool own = &fleet == vehicles_.data();
        for (UnitFigure& unit : fleet.units) {
            unit.show(signals().subspan(fleet.first_signal), own, items);
            if (own && forces) {
                unit.show_forces(signals(), items);
            }
        }
    }
    for (const auto& [square, mesh] : fixtures_.all()) {
        items.push_back({&mesh});
    }
    for (const Mover& mover : movers_) {
        Placement placement = mover.pose(signals());
        if (const auto& [at, axes] = placement; mover.on_ground) {
            placement.rotation =
                standing_on(landscape_.ground().at(at.x, at.y).normal, std::atan2(axes.x.y, axes.x.x));
        }
        items.push_back({&mover.mesh, Coat::solid, placement});
    }
    return items;
}

} // namespace driveloop
