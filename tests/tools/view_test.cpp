#include "rt_core/world/model.h"
#include "tests/support/scratch_folder.h"
#include "tools/run/conduct.h"
#include "tools/view/playback.h"
#include "tools/view/screen/user_input.h"
#include "tools/view/stage.h"
#include "tools/view/vehicle/coachwork.h"

#include <SDL2/SDL.h>
#include <gtest/gtest.h>

namespace driveloop {
namespace {

/// A simulation, and a stage that is given every one of its signals.
struct Staged {
    explicit Staged(SetupRequest setup)
        : plan(plan_run({.setup = std::move(setup), .duration = "1"})), simulation(plan.model),
          stage({.settings = plan.settings, .signals = simulation.table().names()}, {}, {}) {
        simulation.start();
    }

    double& input(std::string_view name) { return simulation.inputs()[simulation.table().id(name)]; }
    [[nodiscard]] ViewFrame frame() const {
        return {time, {simulation.signals().begin(), simulation.signals().end()}};
    }
    void drive(int frames) {
        for (int step = 1; step <= 10 * frames; ++step) {
            simulation.step();
            time += simulation.step_length();
            if (step % 10 == 0) {
                stage.pass(frame());
            }
        }
    }

    RunPlan plan;
    Simulation simulation;
    Stage stage;
    double time = 0;
};

double area_of(const Panels& panels) {
    double area = 0;
    for (const Facet& panel : panels) {
        for (std::size_t i = 2; i < panel.points.size(); ++i) {
            const Vec3& first = panel.points[0].place;
            area += norm(cross(panel.points[i - 1].place - first, panel.points[i].place - first)) / 2;
        }
    }
    return area;
}

TEST(ViewShapes, CarvingACornerFromABoxTakesItsThreeFacesAndLeavesTheRest) {
    Panels box = block({0, 0, 0}, {4, 3, 2}, {});
    EXPECT_NEAR(area_of(carve(box, region_between({3, 1, 1.5}, {9, 9, 9}))), 1 * 2 + 1 * 0.5 + 2 * 0.5, 1e-5);
    EXPECT_NEAR(area_of(box), 52 - 3.5, 1e-5);
}

TEST(ViewShapes, EveryShippedVehicleHasABodyWithinItsOutlineAndACabHasWindows) {
    for (const std::string& name : shipped_names(FileKind::vehicle)) {
        const Staged run({.vehicle = name});
        for (const UnitFigure& unit : run.stage.units()) {
            const Coachwork work = build_coachwork(unit.plan());
            Bounds drawn;
            for (const Facet& panel : work.body) {
                std::ranges::for_each(panel.points,
                                      [&](const Facet::Point& point) { drawn.include(point.place); });
            }
            EXPECT_NEAR(drawn.high.z, unit.plan().bounds.high.z, 0.1) << name;
            EXPECT_TRUE(!unit.plan().cab || area_of(work.glazing) > 1) << name;
        }
    }
}

TEST(ViewStage, WheelsAreDrawnWhereTheModelHasThemThoughTheLoadHasMoved) {
    Staged run({.vehicle = "semi", .overrides = {"start.speed=40 km/h", "start.x=500 km"}});
    run.input("driver.steering") = 2;
    run.input("unit.trailer.payload.cargo.shift_x") = 1;
    run.drive(150);
    for (std::size_t u = 0; u < 2; ++u) {
        const UnitState& truth = run.simulation.state().vehicle.chain.units[u].unit;
        std::vector<Footfall> drawn;
        run.stage.units()[u].add_footfalls(run.stage.signals(), drawn);
        ASSERT_EQ(drawn.size(), truth.corners.size());
        for (std::size_t w = 0; w < drawn.size(); ++w) {
            const Vec3 down{0, 0, -run.stage.units()[u].plan().unit.tyres[w / 2].radius};
            EXPECT_LT(norm(truth.position + truth.rotation * (truth.corners[w].hub + down) - drawn[w].place),
                      1e-3);
        }
    }
}

TEST(ViewStage, ItTurnsTheShortWayBetweenFramesAndCutsAtARewind) {
    Staged run({});
    const SignalTable& table = run.simulation.table();
    ViewFrame before = run.frame();
    ViewFrame after = before;
    before.values[table.id("body.yaw")] = 3.1;
    after.values[table.id("body.yaw")] = -3.1;
    after.values[table.id("body.x")] = before.values[table.id("body.x")] + 8;
    run.stage.move_to({&before, &after, 0.5});
    EXPECT_NEAR(run.stage.seat().frame().rotation.x.x, -1, 1e-3);
    EXPECT_NEAR(run.stage.signal("body.x"), before.values[table.id("body.x")] + 4, 1e-9);
    before.values[table.id("body.distance")] = 100;
    run.stage.move_to({&before, &after, 0.5});
    EXPECT_EQ(run.stage.signal("body.x"), after.values[table.id("body.x")]);
}

TEST(ViewStage, EachWheelLeavesARutThatARewindTakesUp) {
    Staged run({.vehicle = "offroad_4x4", .ground = "soft_field", .overrides = {"start.speed=8 m/s"}});
    run.drive(50);
    ViewFrame earlier = run.frame();
    const double distance = run.stage.signal("body.distance");
    run.drive(50);
    constexpr double unstamped = 4 * 0.45; // m: a stride and a frame's travel, for each wheel
    EXPECT_NEAR(run.stage.trails().length(), 4 * run.stage.signal("body.distance"), unstamped);
    earlier.time = run.time + 1;
    run.stage.pass(earlier);
    EXPECT_NEAR(run.stage.trails().length(), 4 * distance, unstamped);
}

TEST(ViewTerrain, ALongDriveKeepsNoMoreTilesThanAShortOne) {
    const Landscape landscape({}, {});
    Terrain terrain(landscape);
    std::size_t early = 0;
    for (int frame = 0; frame < 300; ++frame) {
        Items items;
        terrain.show({1.5 * frame, 0, 2}, Deadline::max(), items);
        early = frame < 100 ? std::max(early, terrain.tiles()) : early;
        ASSERT_LT(terrain.tiles(), early * 5 / 4);
    }
}

TEST(ViewPlayback, ALongRecordingIsThinnedAndStillShowsTheRightPlace) {
    const ScratchFolder folder;
    conduct(plan_run(
        {.setup = {.overrides = {"start.speed=10 m/s"}}, .duration = "2", .record = folder.path("a.mcap")}));
    std::vector<double> places;
    std::vector<std::size_t> counts;
    for (const std::size_t memory : {Playback::usual_memory, std::size_t{60'000}}) {
        Playback playback(folder.path("a.mcap"), memory);
        Stage stage(playback.take_run().value_or(ViewRun()), {}, {});
        playback.seek(1);
        playback.speed = 2;
        stage.move_to(playback.advance(0.1175, [](const ViewFrame&) {}).value());
        EXPECT_NEAR(stage.time(), 1.235, 1e-9);
        places.push_back(stage.signal("body.x"));
        counts.push_back(playback.frame_count());
    }
    EXPECT_LT(4 * counts[1], counts[0]);
    EXPECT_NEAR(places[0], 12.35, 0.2); // it coasts
    EXPECT_NEAR(places[1], places[0], 0.01);
}

TEST(ViewControls, QuickPressesAddUpBeforeTheSignalsAnswer) {
    HandControls controls;
    for (int press = 0; press < 3; ++press) {
        controls.press(Handle::more_retarder, [](std::string_view) { return 0.0; });
        controls.release(Handle::more_retarder);
    }
    const ViewControls sent = controls.advance({}, 0, 0.02);
    EXPECT_EQ(sent.switches.back(), (std::pair<std::string, double>{"driver.retarder", 0.75}));
    EXPECT_FALSE(sent.pedals.driving);
}

TEST(ViewControls, AGamepadDrivesAndLetsGoWhenItIsUnplugged) {
    UserInput input;
    CameraRig camera(CameraMode::seat, 1, 0);
    HandControls controls;
    const auto poll = [&] {
        input.poll({camera, &controls, [](std::string_view) { return 0.0; }, nullptr, false});
        return controls.advance(input.pad(), 0, 0.02);
    };
    const int index = SDL_JoystickAttachVirtual(SDL_JOYSTICK_TYPE_GAMECONTROLLER, 6, 15, 0);
    SDL_Joystick* pad = SDL_JoystickOpen(index);
    ASSERT_NE(pad, nullptr);
    SDL_JoystickSetVirtualAxis(pad, SDL_CONTROLLER_AXIS_TRIGGERRIGHT, -32768);
    SDL_JoystickSetVirtualAxis(pad, SDL_CONTROLLER_AXIS_TRIGGERLEFT, -32768);
    EXPECT_FALSE(poll().pedals.driving);
    SDL_JoystickSetVirtualAxis(pad, SDL_CONTROLLER_AXIS_TRIGGERRIGHT, 32767);
    SDL_JoystickSetVirtualAxis(pad, SDL_CONTROLLER_AXIS_LEFTX, -32768);
    SDL_JoystickSetVirtualButton(pad, SDL_CONTROLLER_BUTTON_A, 1);
    const ViewControls sent = poll();
    EXPECT_NEAR(sent.pedals.throttle, 1, 1e-3);
    EXPECT_NEAR(sent.pedals.turn, 1, 1e-3);
    ASSERT_FALSE(sent.switches.empty());
    EXPECT_EQ(sent.switches.front(), (std::pair<std::string, double>{"driver.selector", 1}));
    SDL_JoystickDetachVirtual(index);
    EXPECT_EQ(poll().pedals.throttle, 0);
    SDL_Quit();
}

} // namespace
} // namespace driveloop
