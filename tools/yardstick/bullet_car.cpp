// Times one run of Bullet's raycast vehicle, and prints the mean cost of a step as JSON.

#include <btBulletDynamicsCommon.h>

#include <chrono>
#include <cmath>
#include <iostream>

namespace {

static_assert(sizeof(btScalar) == sizeof(float), "the yardstick is single-precision Bullet");

constexpr int steps = 30000;
constexpr btScalar step = 0.001F; // s
constexpr btScalar mass = 1500;   // kg

// Bullet's axes: x across, y up, z forward.
struct World {
    btDefaultCollisionConfiguration configuration;
    btCollisionDispatcher dispatcher{&configuration};
    btDbvtBroadphase broadphase;
    btSequentialImpulseConstraintSolver solver;
    btDiscreteDynamicsWorld dynamics{&dispatcher, &broadphase, &solver, &configuration};
};

btVector3 inertia_of(const btBoxShape& box) {
    btVector3 inertia;
    box.calculateLocalInertia(mass, inertia);
    return inertia;
}

void add_wheels(btRaycastVehicle& car) {
    btRaycastVehicle::btVehicleTuning tuning;
    tuning.m_suspensionStiffness = 20;
    tuning.m_suspensionCompression = 4.4F;
    tuning.m_suspensionDamping = 2.3F;
    tuning.m_frictionSlip = 1;
    constexpr btScalar rest_length = 0.4F;
    constexpr btScalar radius = 0.33F;
    for (const btScalar along : {1.4F, -1.4F}) {
        for (const btScalar across : {0.8F, -0.8F}) {
            car.addWheel({across, 0, along}, {0, -1, 0}, {-1, 0, 0}, rest_length, radius, tuning, along > 0);
        }
    }
}

/// In µs. The controls are set outside the timed calls.
double mean_step(btDynamicsWorld& world, btRaycastVehicle& car) {
    constexpr int steps_per_control = 100;
    std::chrono::duration<double, std::micro> spent{};
    for (int done = 0; done < steps; done += steps_per_control) {
        for (const int side : {0, 1}) {
            car.setSteeringValue(0.02F * std::sin(static_cast<btScalar>(done) * step), side);
            car.applyEngineForce(500, 2 + side);
        }
        const auto began = std::chrono::steady_clock::now();
        for (int i = 0; i < steps_per_control; ++i) {
            world.stepSimulation(step, 0);
        }
        spent += std::chrono::steady_clock::now() - began;
    }
    return spent.count() / steps;
}

int wheels_on_ground(const btRaycastVehicle& car) {
    int count = 0;
    for (int wheel = 0; wheel < car.getNumWheels(); ++wheel) {
        count += car.getWheelInfo(wheel).m_raycastInfo.m_isInContact ? 1 : 0;
    }
    return count;
}

} // namespace

int main() {
    btStaticPlaneShape plane({0, 1, 0}, 0);
    btRigidBody ground(0, nullptr, &plane);
    btBoxShape box({0.9F, 0.2F, 2});
    btRigidBody chassis(mass, nullptr, &box, inertia_of(box));
    chassis.setCenterOfMassTransform(btTransform(btQuaternion::getIdentity(), {0, 0.62F, 0}));
    chassis.setActivationState(DISABLE_DEACTIVATION);

    World world; // after the bodies, since it touches them as it ends
    world.dynamics.setGravity({0, -9.81F, 0});
    world.dynamics.addRigidBody(&ground);
    world.dynamics.addRigidBody(&chassis);
    btDefaultVehicleRaycaster rays(&world.dynamics);
    btRaycastVehicle car({}, &chassis, &rays);
    car.setCoordinateSystem(0, 1, 2);
    add_wheels(car);
    world.dynamics.addAction(&car);

    const double mean = mean_step(world.dynamics, car);
    std::cout << R"({"version": 1, "steps": )" << steps << R"(, "step_us": )" << mean
              << R"(, "final_speed": )" << chassis.getLinearVelocity().length() << R"(, "wheels_on_ground": )"
              << wheels_on_ground(car) << "}\n";
}
