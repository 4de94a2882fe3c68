#include "rt_core/contact/hard_contact.h"
#include "rt_core/world/model.h"
#include "tests/support/drive.h"

#include <gtest/gtest.h>

#include <sstream>

namespace driveloop {
namespace {

constexpr double radius = 0.35;
constexpr double deflection = 0.02; ///< m under the wheel's load

/// Each word of `keys` is KEY=VALUE in the ground's table `table`.
Overrides layer(const std::string& table, const std::string& keys, Overrides more = {}) {
    std::istringstream words(keys);
    const std::string prefix = "ground." + table + ".a.";
    for (std::string word; words >> word;) {
        more.push_back(prefix + word);
    }
    return more;
}

/// One upright wheel, held where it is told and heading along x.
class HeldWheel {
public:
    explicit HeldWheel(const Overrides& ground) : ground_(world_of("car", ground).ground) {
        unit_.rotation = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
        corner.spin_axis = {0, 1, 0};
    }

    ContactFrame at(const Vec3& hub) {
        unit_.position = hub;
        return contact_.find(unit_, corner, {.radius = radius, .width = 0.2}, ground_);
    }
    /// The ground's force over the tyre's stiffness.
    Vec3 push(const Vec3& hub) {
        const ContactFrame frame = at(hub);
        return std::max(frame.deflection, 0.0) * frame.axes[2];
    }
    /// The hub's height at which the wheel bears its load.
    double riding_height(double x) {
        double low = radius / 2;
        double high = 3 * radius;
        while (high - low > 1e-8) {
            (push({x, 0, (low + high) / 2}).z > deflection ? low : high) = (low + high) / 2;
        }
        return low;
    }

    Corner corner;

private:
    Ground ground_;
    UnitState unit_;
    HardContact contact_;
};

double first_touch(double height) {
    return std::sqrt(2 * radius * height - square(height));
}

TEST(Envelope, OnAPlaneItIsTheNearestPointOfTheDisc) {
    const Overrides grades{"ground.grade=0.5", "ground.cross_grade=-0.3"};
    HeldWheel plain(grades);
    HeldWheel sampled(layer("step", "x=-100 height=0", grades));
    plain.corner.spin_axis = sampled.corner.spin_axis = normalised({-0.4, 1, 0.15});
    for (int i = 0; i < 40; ++i) {
        const Vec3 hub{0.013 * i, 0, 0.0065 * i + 0.3 + 0.004 * i};
        const ContactFrame expected = plain.at(hub);
        const ContactFrame found = sampled.at(hub);
        EXPECT_NEAR(found.deflection, expected.deflection, 1e-9);
        EXPECT_LT(norm(found.axes[2] - expected.axes[2]) + norm(found.from_hub - expected.from_hub), 1e-9);
    }
}

TEST(Envelope, AKerbIsFirstTouchedWhereTheCircleMeetsItsEdge) {
    for (const double height : {0.02, 0.05, 0.12, 0.3}) {
        for (const double way : {1.0, -1.0}) {
            HeldWheel wheel(layer("kerb", "length=2 height=" + std::to_string(height)));
            double distance = 0.6;
            while (std::abs(wheel.push({-way * (1 + distance), 0, radius - deflection}).x) < 1e-6 &&
                   distance > 0) {
                distance -= 1e-4;
            }
            EXPECT_NEAR(distance, first_touch(height), 5e-4) << height << " " << way;
        }
    }
}

TEST(Envelope, AWheelThatHangsOnAnEdgeIsPushedAwayFromIt) {
    constexpr double height = 0.12;
    for (const double bevel : {0.0, 0.03}) {
        HeldWheel wheel(layer("kerb", "x=1 length=2 height=0.12 bevel=" + std::to_string(bevel)));
        // The tread has just left the road, and the hub is pressed straight towards the edge.
        const Vec3 away = (1 / radius) * Vec3{-first_touch(height), 0, radius - height};
        const Vec3 push = wheel.push(Vec3{bevel, 0, height} + (radius - deflection) * away);
        EXPECT_NEAR(-push.x / push.z, first_touch(height) / (radius - height), 0.01) << bevel;
        EXPECT_NEAR(norm(push), deflection, 5e-4);
        EXPECT_EQ(push.y, 0);
    }
}

TEST(Envelope, ASlantingWallPushesAlongItsOwnNormal) {
    for (const int angle : {-70, -20, 45}) {
        HeldWheel wheel(layer("step", "height=1 heading=" + std::to_string(angle) + "deg"));
        const Vec3 push = wheel.push({0.02 - radius, 0, 0.5});
        EXPECT_NEAR(std::atan2(-push.y, -push.x) / degree, angle, 2);
        EXPECT_NEAR(norm(push), 0.02 * std::cos(angle * degree), 1e-3);
    }
}

TEST(Envelope, ANarrowGapIsBridged) {
    for (const double gap : {0.1, 0.2, 0.4}) {
        HeldWheel wheel(layer("ditch", "depth=1 length=" + std::to_string(gap)));
        const double drop = wheel.riding_height(-1) - wheel.riding_height(0);
        EXPECT_NEAR(drop, radius - std::sqrt(square(radius) - square(gap / 2)), 3e-4) << gap;
    }
}

// The spring's energy is half its deflection squared, so the work done on the hub must be what that loses.
TEST(Envelope, TheForceIsContinuousAndDoesNoWorkOfItsOwn) {
    constexpr double stride = 2e-4;
    for (const Overrides& ground :
         {layer("kerb", "length=0.5 height=0.06"), layer("kerb", "length=0.3 height=0.08 bevel=0.05"),
          layer("half_round", "height=0.06"), layer("ditch", "length=0.3 depth=0.2"),
          layer("ramp", "length=1 height=0.08"), layer("bump", "length=0.6 height=0.07"),
          layer("rough", "class=E x=-1 length=2 run_in=0.3")}) {
        HeldWheel wheel(ground);
        Vec3 hub{-1.2, 0, radius - 0.05};
        Vec3 last = wheel.push(hub);
        double made = -dot(last, last) / 2;
        double greatest_change = 0;
        while (hub.x < 1.2) {
            hub.x += stride;
            const Vec3 push = wheel.push(hub);
            made += stride * (push.x + last.x) / 2;
            greatest_change = std::max(greatest_change, norm(push - last));
            last = push;
        }
        EXPECT_LT(greatest_change, 3 * stride) << ground[0];
        EXPECT_NEAR(made + dot(last, last) / 2, 0, 0.01 * square(0.05) / 2) << ground[0];
    }
}

TEST(Envelope, AKerbThatIsMetSidewaysIsClimbedByTheShoulder) {
    HeldWheel wheel(layer("step", "height=0.05 heading=90deg"));
    Vec3 last{0, 0, deflection};
    double most_aside = 0;
    for (int i = -300; i < 100; ++i) {
        const Vec3 push = wheel.push({0, 5e-4 * i + 1e-4, radius - deflection});
        ASSERT_LT(norm(push - last), 3e-3) << i;
        most_aside = std::min(most_aside, push.y);
        last = push;
    }
    EXPECT_LT(most_aside, -0.01);
    EXPECT_NEAR(last.z, deflection + 0.05, 1e-9);
}

Drive coasting(double speed, Overrides ground, const std::string& vehicle = "car") {
    ground.push_back("start.speed=" + std::to_string(speed));
    return Drive(world_of(vehicle, ground));
}

/// J/kg of the body's speed and height.
double energy(const Drive& drive) {
    return square(drive["body.speed"]) / 2 + standard_gravity * drive["body.z"];
}

TEST(Envelope, ACarClimbsAKerbEitherWayOrIsThrownBackByIt) {
    for (const double speed : {4.0, -4.0}) {
        Drive drive = coasting(speed, layer("kerb", "length=40 height=0.12 x=" + std::to_string(6 * speed)));
        const double before = drive["body.z"];
        drive.run(4);
        EXPECT_NEAR(drive["body.z"] - before, 0.12, 0.003);
        EXPECT_LT(square(drive["body.speed"]), square(speed) - 2 * standard_gravity * 0.12);
    }
    Drive slow = coasting(0.7, layer("step", "x=2 height=0.12"));
    slow.run(2);
    EXPECT_LT(slow["body.vx"], 0);
}

// With no body, the wall holds the hub, which is below the centre of gravity. So the nose dives and then
// bounces off the road, but that is after the wheel has left the wall.
TEST(Envelope, AWallStopsAWheelAndDoesNotLaunchIt) {
    for (const char* vehicle : {"car", "truck"}) {
        for (const double speed : {1.0, 5.0, 14.0, 25.0}) {
            SCOPED_TRACE(vehicle + std::to_string(speed));
            Drive drive = coasting(speed, layer("step", "x=4 height=2", {"vehicle.remove=shape"}), vehicle);
            const UnitState& unit = drive.simulation().state().vehicle.chassis().unit;
            const auto hub = [&] { return unit.position + unit.rotation * unit.corners[0].hub; };
            const double height = hub().z;
            const double at_rest = energy(drive) - square(speed) / 2;
            ASSERT_TRUE(drive.run_until(4, [&] { return drive["body.vx"] < 0; }));
            EXPECT_LT(hub().x, 4);
            double lift = 0;
            EXPECT_TRUE(drive.run_until(2, [&] {
                lift = std::max(lift, hub().z - height);
                return hub().x < 4 - 1.2 * height;
            }));
            EXPECT_LT(lift, 0.15);
            double most_left = 0;
            drive.run(3, [&] { most_left = std::max(most_left, energy(drive) - at_rest); });
            // The tyres are springs, and give back a gentle knock. The rims keep a hard one.
            EXPECT_LT(most_left, (speed > 10 ? 0.3 : 1) * square(speed) / 2);
            EXPECT_LT(drive["body.x"], 4);
        }
    }
}

TEST(Envelope, AGlancingWallTurnsACarAside) {
    for (const int angle : {3, 10, 30}) {
        Drive drive =
            coasting(15, layer("step", "x=4 y=1.6 height=2 heading=" + std::to_string(90 - angle) + "deg"));
        const double before = drive["body.z"];
        double highest = 0;
        drive.run(3, [&] { highest = std::max(highest, drive["body.z"] - before); });
        const double inside = (drive["body.x"] - 4) * std::sin(angle * degree) +
                              (drive["body.y"] - 1.6) * std::cos(angle * degree);
        EXPECT_LT(inside, 0) << angle;
        EXPECT_LT(drive["body.speed"], 15) << angle;
        EXPECT_LT(highest, 0.3) << angle;
    }
}

TEST(Envelope, RoughGroundOnlyTakesEnergy) {
    const Overrides lossless{"ground.air_density=0", "vehicle.tyre.front.rolling_resistance=0",
                             "vehicle.tyre.rear.rolling_resistance=0"};
    for (const double speed : {3.0, 10.0, 30.0}) {
        for (const char* road_class : {"A", "C", "E"}) {
            Drive drive =
                coasting(speed, layer("rough", std::string("x=3 length=20 class=") + road_class, lossless));
            const double before = energy(drive);
            drive.run(4 + 26 / speed);
            EXPECT_LT(energy(drive), before) << speed << road_class;
        }
    }
}

TEST(Envelope, ACarParkedOnEdgesStaysStill) {
    for (const Overrides& ground :
         {layer("rough", "class=F"), layer("step", "x=1.3 height=0.08 heading=8deg"),
          layer("step", "y=0.74 height=0.1 heading=90deg")}) {
        Drive drive(world_of("car", ground), {{"driver.brake", 1}});
        drive.run(4);
        EXPECT_LT(drive.peak("body.speed", 2), 1e-3) << ground[0];
    }
}

TEST(Envelope, ABridgeIsDrivenUnderAndOn) {
    HeldWheel wheel(layer("kerb", "length=10 height=0.2 z=3 laying=cover"));
    for (const double level : {0.0, 3.2}) {
        EXPECT_LT(norm(wheel.push({1, 0, level + radius - deflection}) - Vec3{0, 0, deflection}), 1e-9);
    }
    EXPECT_LT(norm(wheel.push({-5.1, 0, radius - deflection}) - Vec3{0, 0, deflection}), 1e-9);
}

TEST(Envelope, TheSurfaceScalesRollingResistance) {
    const auto slowing = [](const Overrides& ground) {
        Drive drive = coasting(5, ground);
        drive.run(1);
        const double speed = drive["body.speed"];
        drive.run(1);
        return speed - drive["body.speed"];
    };
    const WorldSettings world = world_of("car");
    const double expected = 2 * world.vehicle.unit.tyres[0].rolling_resistance * standard_gravity;
    for (const char* table : {"patch", "step"}) {
        const std::string keys =
            std::string("x=-20 length=200 rolling_resistance=3") + (table[0] == 's' ? " height=0" : "");
        // The wheels' and the driveline's inertia take a few per cent.
        EXPECT_NEAR(slowing(layer(table, keys)) - slowing({}), expected, 0.07 * expected) << table;
    }
}

} // namespace
} // namespace driveloop
