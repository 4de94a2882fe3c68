#include "io/expression/compiler.h"
#include "rt_core/math/scalar.h"
#include "tests/support/bad_input.h"

#include <gtest/gtest.h>

namespace driveloop {
namespace {

class Expressions : public testing::Test {
protected:
    Expressions() {
        add({"body.speed", "m/s"}, 25);
        add({"body.yaw_rate", "rad/s"}, -0.2);
        add({"body.ay", "m/s²"}, -5);
        add({"body.yaw", "rad"}, 0.5);
        add({"disc.temperature", "K"}, 268.15);
        add({"abs.active", "1", "", true}, 1);
        add({"wheel.1L.slip", "1"}, -0.1);
        add({"wheel.1R.slip", "1"}, -1);
        add({"wheel.2L.slip", "1"}, 0.2);
        add({"wheel.1L.load", "N"}, 3000);
    }

    void add(SignalInfo signal, double value) {
        table.add_output(std::move(signal));
        signals.push_back(value);
    }
    double value_of(const std::string& text) {
        return compile_expression(text, scope, {"test.toml", 7}).expression({signals, variables});
    }
    std::string refusal(const std::string& text) {
        return refusal_of([&] { value_of(text); });
    }

    SignalTable table;
    std::vector<double> signals;
    ExpressionScope scope{&table, {{"t", ValueType::of("s")}, {"later", ValueType::of("m")}}};
    std::vector<double> variables{4, not_known};
};

TEST_F(Expressions, GiveWhatArithmeticGives) {
    const std::vector<std::pair<std::string, double>> cases{
        {"1 + 2 * 3 - 4 / 8", 6.5},
        {"10 - 3 - 2", 5},
        {"-2^2 + 2^3^2 + 2^-1", 508.5},
        {"90km/h - body.speed", 0},
        {"10 m / t", 2.5},
        {"2 kN m + 5 N·m", 2005},
        {"3 m/s^2 + 1 m/s² + 1 m/s2 + 0.5 g", 5 + 9.80665 / 2},
        {"1 kg + 500 g", 1.5},
        {"50 % * body.speed*t", 50},
        {"sin(30 deg) + cos(pi) + tan(45°)", 0.5},
        {"asin(0.5) + acos(0.5) + atan(1) + atan2(1 m, -1 m)", 1.5 * math::pi},
        {"sqrt(body.speed^2) + hypot(3 m/s, 4 m/s)", 30},
        {"log(exp(2)) + 16^0.25 + floor(1.7) + ceil(1.2) + round(2.6) + sign(body.ay)", 9},
        {"clamp(body.speed, 0, 36 km/h) + clamp(-1 m/s, 2 m/s, 3 m/s)", 12},
        {"if(abs.active, 1 m, 2 m)", 1},
        {"min(wheel.*.slip)", -1},
        {"max(abs(wheel.*L.slip), 0.15)", 0.2},
        {"sum(wheel.1*.slip) + mean(wheel.*.slip)", -1.4},
    };
    for (const auto& [text, value] : cases) {
        EXPECT_NEAR(value_of(text), value, 1e-12) << text;
    }
}

TEST_F(Expressions, CompareAndCombine) {
    for (const char* text :
         {"body.speed > 80 km/h and abs(body.yaw_rate) < 12 deg/s", "true or false and false",
          "not body.speed < 0 && abs.active", "disc.temperature > -10 °C AND disc.temperature ≤ 0 °C",
          "abs(body.ay - body.speed * body.yaw_rate) < 0.01 g", "any(wheel.*.slip < -0.9)",
          "not all(wheel.*.slip < 0)", "t == 4 s and t != 5 s"}) {
        EXPECT_EQ(value_of(text), 1) << text;
    }
    EXPECT_EQ(value_of("body.speed > 80 km/h and abs(body.yaw_rate) < 2 deg/s"), 0);
}

TEST_F(Expressions, AValueNotYetKnownSettlesNothing) {
    EXPECT_TRUE(std::isnan(value_of("not later > 1 m")));
    EXPECT_TRUE(std::isnan(value_of("max(later, 1 m)")));
    EXPECT_EQ(value_of("later > 1 m or t > 1 s"), 1);
    EXPECT_EQ(value_of("later > 1 m and t < 1 s"), 0);
}

TEST_F(Expressions, AnErrorPointsAtItsColumnAndSuggestsTheNearestSignal) {
    EXPECT_THAT(refusal("body.yaw > 5° and body.sped > 1 m/s"),
                says("test.toml:7: column 19:", "Did you mean body.speed?",
                     "\n    body.yaw > 5° and body.sped > 1 m/s\n    " + std::string(18, ' ') + "^\n"));
}

TEST_F(Expressions, WhatMakesNoSenseIsRefused) {
    const std::vector<std::pair<std::string, std::string>> cases{
        {"body.speed > 80 kg", "column 14: this is a value in kg, but a value in m/s"},
        {"body.speed > 80", "80 has no unit"},
        {"body.yaw > 5", "5 has no unit"},
        {"body.yaw_rate > 2 Hz", "a value in rad/s is needed"},
        {"body.speed > 80 kmph/furlong", "furlong"},
        {"body.speed > 80 knots", "\"knots\" is not a unit"},
        {"body.speed and abs.active", "a condition is needed"},
        {"1 m/s < body.speed < 2 m/s", "a quantity is needed"},
        {"sqrt(body.speed)", "no unit is this power"},
        {"wheel.*.slip < 0", "several values"},
        {"max(wheel.1L.*)", "whose units differ"},
        {"max(wheel.*.slip - wheel.*L.slip)", "stands for 2 values"},
        {"abs(1, 2)", "abs takes 1 value"},
        {"mn(1, 2)", "Did you mean min?"},
        {"max(0,5)", "decimal"},
        {"(1 + 2", "column 7: a closing bracket"},
        {"", "a value is needed"},
        {"1e999", "out of range"},
        {"1 $ 2", "column 3"},
        {std::string(100, '(') + "1" + std::string(100, ')'), "nested more than"},
        {std::string(3000, '1'), "may have 2000 characters"},
    };
    for (const auto& [text, words] : cases) {
        EXPECT_THAT(refusal(text), says(words)) << text;
    }
}

TEST_F(Expressions, TheDeepestNestingFitsTheStack) {
    std::string text = "1";
    for (int level = 0; level < 23; ++level) {
        text.insert(0, "if(false, 0, ").append(")");
    }
    EXPECT_EQ(value_of(text), 1);
}

} // namespace
} // namespace driveloop
