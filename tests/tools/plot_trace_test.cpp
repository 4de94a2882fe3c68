#include "tools/station/plot_trace.h"

#include <gtest/gtest.h>
#include <nlohmann/json.hpp>

#include <array>

namespace driveloop {
namespace {

using Json = nlohmann::ordered_json;

TEST(PlotTrace, HoldsTheLastFiveMinutesAndDropsWhatARewindUndoes) {
    SignalTable table;
    table.add_output({"body.x", "m", "east"});
    table.add_output({"body.y", "m", "north"});
    const SignalId speed = table.add_output({"body.speed", "m/s", "forward"});
    PlotTrace trace(table);
    const auto add = [&](double time, double value) {
        const std::array signals{2 * time, -time, value};
        trace.add({.time = time, .signals = signals});
    };
    for (int second = 0; second <= 400; ++second) {
        add(second, second + 0.5);
    }
    const Json rows = trace.rows_after(0, {speed});
    ASSERT_EQ(rows.size(), 301U);
    EXPECT_EQ(rows.front(), Json({101, 100, 200, -100, 100.5}));
    EXPECT_EQ(rows.back(), Json({401, 400, 800, -400, 400.5}));

    add(350, 7);
    EXPECT_EQ(trace.rows_after(349, {speed}), Json({{350, 349, 698, -349, 349.5}, {402, 350, 700, -350, 7}}));
}

} // namespace
} // namespace driveloop
