#include "tests/drivers/telemetry_bench.h"
#include "tests/support/bad_input.h"

#include <gtest/gtest.h>

// Every field has a value of its own, and each packet is built here by offsets, with none of the product's
// code.

namespace driveloop {
namespace {

using std::numbers::pi;

class Expected {
public:
    explicit Expected(std::size_t size) : bytes(size) {}

    template <typename Number>
    void put(std::size_t offset, Number number) {
        std::memcpy(&bytes.at(offset + sizeof number - 1) + 1 - sizeof number, &number, sizeof number);
    }
    void reals(std::size_t offset, const std::vector<double>& values) {
        for (std::size_t index = 0; index < values.size(); ++index) {
            put(offset + 4 * index, static_cast<float>(values[index]));
        }
    }
    void octets(std::size_t offset, const std::vector<int>& values) {
        std::ranges::copy(values, &bytes.at(offset));
    }

    std::vector<std::uint8_t> bytes;
};

constexpr double roll = 0.11;
constexpr double pitch = -0.07;
constexpr double yaw = 2.3;

/// Body to world: roll about x, then pitch about y, then yaw about z.
Vec3 world(Vec3 v) {
    const auto turn = [](double& a, double& b, double angle) {
        std::tie(a, b) =
            std::pair(a * std::cos(angle) - b * std::sin(angle), a * std::sin(angle) + b * std::cos(angle));
    };
    turn(v.y, v.z, roll);
    turn(v.z, v.x, pitch);
    turn(v.x, v.y, yaw);
    return v;
}

constexpr Vec3 velocity{21.5, -0.6, 0.25};
constexpr Vec3 acceleration{-3.1, 4.7, 0.9};
constexpr Vec3 turning{0.13, -0.05, 0.31};

/// Wheels are numbered 1 to 6 here, so that each of their values is their number times a figure of its own.
std::vector<double> each(const std::vector<double>& wheels, double figure, double offset = 0) {
    std::vector<double> values = wheels;
    std::ranges::transform(wheels, values.begin(), [&](double wheel) { return wheel * figure + offset; });
    return values;
}

/// The packet of time 2.5 s. The suspension and the body's rates are moving steadily through their values
/// then.
std::vector<std::uint8_t> packet_of(const std::string& keys, double gear = 7) {
    TelemetryBench bench("filter = false\nrate = 100\n" + keys);
    for (const auto& [name, value] :
         std::vector<std::pair<std::string, double>>{{"body.x", 120.5},
                                                     {"body.y", -43.25},
                                                     {"body.z", 1.75},
                                                     {"body.roll", roll},
                                                     {"body.pitch", pitch},
                                                     {"body.yaw", yaw},
                                                     {"body.vx", velocity.x},
                                                     {"body.vy", velocity.y},
                                                     {"body.vz", velocity.z},
                                                     {"body.ax", acceleration.x},
                                                     {"body.ay", acceleration.y},
                                                     {"body.az", acceleration.z},
                                                     {"body.speed", 21.51},
                                                     {"body.distance", 812},
                                                     {"engine.speed", 170},
                                                     {"engine.torque", 640},
                                                     {"engine.running", 1},
                                                     {"engine.cylinders", 6},
                                                     {"gearbox.gear", gear},
                                                     {"driver.throttle", 0.8},
                                                     {"driver.brake", 0.2},
                                                     {"driver.clutch", 0.4},
                                                     {"driver.parking_brake", 0.6},
                                                     {"driver.steering", 3},
                                                     {"steering.lock", 12},
                                                     {"steering.torque", -2.75},
                                                     {"abs.active", 1}}) {
        bench[name] = value;
    }
    const std::vector<std::string> wheels = split("1L 1R 2L 2R 3L 3R", ' ');
    for (std::size_t wheel = 0; wheel < wheels.size(); ++wheel) {
        for (const auto& [name, figure] : {std::pair{".speed", 9.0},
                                           {".steer", 0.021},
                                           {".fx", 310},
                                           {".fy", 470},
                                           {".load", 5100},
                                           {".slip", 0.0108},
                                           {".slip_angle", 0.0168},
                                           {".brake_temperature", 101}}) {
            bench["wheel." + wheels[wheel] + name] = static_cast<double>(wheel + 1) * figure;
        }
    }
    return bench
        .run_to(2.5,
                [&](double time) {
                    if (time < 2.49) {
                        return;
                    }
                    const double early = time - 2.5;
                    bench["body.roll_rate"] = turning.x + 1.5 * early;
                    bench["body.pitch_rate"] = turning.y + 2.5 * early;
                    bench["body.yaw_rate"] = turning.z - 3.5 * early;
                    for (std::size_t wheel = 0; wheel < wheels.size(); ++wheel) {
                        bench["wheel." + wheels[wheel] + ".travel"] =
                            static_cast<double>(wheel + 1) * (0.013 + 0.17 * early);
                    }
                })
        .back();
}

void put_outsim_motion(Expected& packet, std::size_t start) {
    const auto axes = [](const Vec3& v) { return std::vector{-v.y, v.x, v.z}; };
    packet.reals(start, axes(world(turning)));
    packet.reals(start + 12, {yaw, -pitch, roll});
    packet.reals(start + 24, axes(world(acceleration)));
    packet.reals(start + 36, axes(world(velocity)));
    packet.put<std::int32_t>(start + 48, 2834432); // 43.25 m
    packet.put<std::int32_t>(start + 52, 7897088);
    packet.put<std::int32_t>(start + 56, 114688);
}

TEST(TelemetryFormats, OutSim) {
    Expected packet(64);
    packet.put<std::uint32_t>(0, 2500);
    put_outsim_motion(packet, 4);
    EXPECT_EQ(packet_of("format = 'outsim'"), packet.bytes);

    packet.bytes.resize(68);
    packet.put<std::int32_t>(64, -77);
    packet.reals(4, {0.05, 0.13, 0.31});
    packet.reals(28, {-4.7, -3.1, 0.9, 0.6, 21.5, 0.25});
    EXPECT_EQ(packet_of("format = 'outsim'\nidentifier = -77\nacceleration_frame = 'body'\n"
                        "velocity_frame = 'body'\nangular_velocity_frame = 'body'"),
              packet.bytes);
}

TEST(TelemetryFormats, OutSimExtended) {
    Expected packet(280);
    packet.octets(0, {'L', 'F', 'S', 'T', 5, 0, 0, 0});
    packet.put<std::uint32_t>(8, 2500);
    put_outsim_motion(packet, 12);
    packet.reals(72, {0.8, 0.2, 3, 0.4, 0.6});
    packet.octets(92, {8});
    packet.reals(96, {170, 930, 812, 812});
    std::size_t start = 112;
    for (const double w : {5, 6, 1, 2}) {
        packet.reals(start, {0.013 * w, 0.021 * w, -470 * w, 310 * w, 5100 * w, 9 * w});
        packet.octets(start + 29, {static_cast<int>(38.25 * w + 0.5 + 1e-9), 1}); // 0.15 of the peak, times w
        packet.reals(start + 32, {0.0108 * w, std::tan(0.0168 * w)});
        start += 40;
    }
    packet.reals(272, {-2.75});
    EXPECT_EQ(packet_of("format = 'outsim'\nblocks = 0x1FF\nidentifier = 5"), packet.bytes);
    EXPECT_EQ(packet_of("format = 'outsim'\nblocks = 0xFF").size(), 272);

    Expected part(16);
    part.put<std::uint32_t>(0, 2500);
    part.reals(8, {170, 930});
    EXPECT_EQ(packet_of("format = 'outsim'\nblocks = 0x24", -1), part.bytes);
}

TEST(TelemetryFormats, OutGauge) {
    Expected packet(92);
    packet.put<std::uint32_t>(0, 2500);
    packet.octets(4, {'D', 'R', 'V', 0, 0x00, 0xC0, 8});
    packet.reals(12, {21.51, 170 * 30 / pi, 0, 0, 1});
    packet.put<std::uint32_t>(40, 0b111'0001'1101);
    packet.put<std::uint32_t>(44, 0b100'0000'0100); // ABS and the handbrake
    packet.reals(48, {0.8, 0.2, 0.4});
    EXPECT_EQ(packet_of("format = 'outgauge'"), packet.bytes);
    packet.bytes.resize(96);
    packet.octets(10, {1});
    EXPECT_EQ(packet_of("format = 'outgauge'\nidentifier = 0", 0), packet.bytes);
    EXPECT_EQ(packet_of("format = 'outgauge'", -1).at(10), 0);
}

std::vector<double> y_up(const Vec3& v) {
    return {-v.y, v.z, v.x};
}

TEST(TelemetryFormats, Codemasters) {
    const std::vector<double> wheels{5, 6, 1, 2};
    Expected packet(264);
    packet.reals(0, {2.5, 2.5, 812, 812, 43.25, 1.75, 120.5, 21.51});
    packet.reals(32, y_up(world(velocity)));
    packet.reals(44, y_up(world({0, -1, 0})));
    packet.reals(56, y_up(world({1, 0, 0})));
    packet.reals(68, each(wheels, 13));
    packet.reals(84, each(wheels, 170));
    packet.reals(100, {22.5, 27, 3.6, 7.2});
    packet.reals(116, {0.8, -0.25, 0.2, 0.4, 7, -4.7 / 9.80665, -3.1 / 9.80665});
    packet.reals(148, {170 * 3 / pi});
    packet.reals(176, {1, 1, 1});
    packet.reals(204, each(wheels, 101, -273.15));
    packet.reals(252, {260, 65, 12});
    EXPECT_EQ(packet_of("format = 'codemasters'"), packet.bytes);
    EXPECT_EQ(real_at(packet_of("format = 'codemasters'", -1), 132), -1);
    EXPECT_EQ(real_at(packet_of("format = 'codemasters'\nreverse_gear = 10", -1), 132), 10);
    EXPECT_EQ(real_at(packet_of("format = 'codemasters'\nwheels = ['2R', '2L', '1L', '1R']"), 68), 52);
}

TEST(TelemetryFormats, Forza) {
    const std::vector<double> wheels{1, 2, 5, 6};
    for (const auto& [format, size, shift] :
         {std::tuple{"sled", 232U, 0U}, {"dash", 311U, 0U}, {"horizon", 324U, 12U}, {"2023", 331U, 0U}}) {
        Expected packet(size);
        packet.put<std::int32_t>(0, 1);
        packet.put<std::uint32_t>(4, 2500);
        packet.reals(8, {2600, 650, 170 * 30 / pi, -4.7, 0.9, -3.1, 0.6, 0.25, 21.5});
        packet.reals(44, {-0.05, -0.31, -0.13, -yaw, pitch, -roll});
        packet.reals(68, each(wheels, 0.065, 0.25));
        packet.reals(84, each(wheels, 0.09));
        packet.reals(100, each(wheels, 9));
        packet.reals(164, each(wheels, 0.12));
        packet.reals(180, each(wheels, 0.15));
        packet.reals(196, each(wheels, 0.013));
        packet.put<std::int32_t>(212, 321);
        packet.put<std::int32_t>(224, 1);
        packet.put<std::int32_t>(228, 6);
        if (size > 232) {
            packet.reals(shift + 232, {43.25, 1.75, 120.5, 21.51, 108800, 640});
            packet.reals(shift + 276, {1, 812, 0, 0, 2.5, 2.5});
            packet.octets(shift + 303, {204, 51, 102, 153, 7, 256 - 32});
        }
        EXPECT_EQ(packet_of(std::string("identifier = 321\nformat = 'forza_") + format + "'"), packet.bytes)
            << format;
    }
}

TEST(TelemetryFormats, MotionSim) {
    const auto axes = [](const Vec3& v) { return std::vector{v.y, -v.x, v.z}; };
    Expected packet(88);
    packet.octets(0, {'B', 'N', 'G', '1'});
    packet.reals(4, {-43.25, -120.5, 1.75});
    packet.reals(16, axes(world(velocity)));
    packet.reals(28, {4.7, 3.1, 0.9});
    packet.reals(40, axes(world({0, 0, 1})));
    packet.reals(52, {roll, pitch, yaw, 0.13, -0.05, 0.31, 1.5, 2.5, -3.5});
    EXPECT_EQ(packet_of("format = 'motionsim'"), packet.bytes);

    const double g = 9.80665;
    packet.reals(28, {2 * (4.7 + g * std::sin(roll) * std::cos(pitch)), -2 * (3.1 + g * std::sin(pitch)),
                      2 * (0.9 + g * std::cos(roll) * std::cos(pitch))});
    packet.reals(56, {0});
    EXPECT_EQ(packet_of("format = 'motionsim'\ngravity = true\n"
                        "gain = { acceleration = 2, acceleration_y = -1, angle_pitch = 0 }"),
              packet.bytes);
}

TEST(TelemetryFormats, MistakesAreNamed) {
    for (const auto& [keys, message] :
         {std::pair{"format = 'outsin'", "outsim"},
          {"format = 'outsim'\ngain.headng = -1", "Did you mean heading?"},
          {"format = 'outgauge'\ngravity = true", "gravity"},
          {"format = 'forza_sled'\nwheels = ['1L']", "four wheels"},
          {"format = 'forza_sled'\nwheels = ['1L', '1R', '4L', '4R']", "no wheel \"4L\""}}) {
        EXPECT_THAT(refusal_of([&] { const TelemetryBench bench(keys); }), says("rig.toml:", message));
    }
}

} // namespace
} // namespace driveloop
