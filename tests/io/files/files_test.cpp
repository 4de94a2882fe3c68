#include "io/files/csv_log.h"
#include "io/files/cycle_file.h"
#include "io/files/input_trace.h"
#include "io/files/signal_selection.h"
#include "tests/support/bad_input.h"
#include "tests/support/scratch_folder.h"

#include <sys/stat.h>

#include <cmath>
#include <numbers>

namespace driveloop {
namespace {

using testing::DoubleEq;
using testing::ElementsAre;

enum : std::uint8_t { throttle, steering, selector, left_wheel, right_wheel };

CsvTable csv(const std::string& text) {
    return CsvTable({"f.csv", text});
}

class SignalFiles : public testing::Test {
protected:
    SignalFiles() {
        table.add_input({.name = "driver.throttle", .unit = "1", .low = 0, .high = 1});
        table.add_input({.name = "driver.steering", .unit = "rad", .low = -10, .high = 10});
        table.add_input({.name = "driver.selector", .unit = "1", .whole = true, .low = -1, .high = 2});
        table.add_output({.name = "wheel.1L.speed", .unit = "rad/s"});
        table.add_output({.name = "wheel.1R.speed", .unit = "rad/s"});
    }

    void take_turn(Port& port, double time) {
        Tick tick{.time = time, .inputs = values, .signals = values};
        port.read(tick);
        port.write(tick);
    }

    /// Logs the left wheel, whose speed is the square root of the tick's index, as the fast clock would.
    CsvLogReport log(const std::string& path, double rate, double step, int ticks) {
        CsvLog port(path, table, {left_wheel}, rate);
        for (int index = 0; index <= ticks; ++index) {
            while (!port.await_ready()) {
            }
            values[left_wheel] = std::sqrt(index);
            take_turn(port, index * step);
        }
        return port.close();
    }

    SignalTable table;
    std::vector<double> values = std::vector<double>(5);
    ScratchFolder folder;
};

TEST_F(SignalFiles, InputsAreInterpolatedAndWholeNumbersHeld) {
    InputTrace trace(csv("Time [ms],DRIVER.THROTTLE [%],driver.steering "
                         "(deg),driver.selector\n1000,20,0,0\n3000,60,-90,2\n"),
                     table);
    take_turn(trace, 0);
    EXPECT_THAT(values, ElementsAre(0.2, 0, 0, 0, 0));
    take_turn(trace, 2.5);
    EXPECT_THAT(values, ElementsAre(DoubleEq(0.5), DoubleEq(-0.375 * std::numbers::pi), 0, 0, 0));
    EXPECT_FALSE(trace.finished());
    take_turn(trace, 3);
    EXPECT_TRUE(trace.finished());
    take_turn(trace, 9);
    EXPECT_THAT(values, ElementsAre(0.6, DoubleEq(-std::numbers::pi / 2), 2, 0, 0));
}

TEST_F(SignalFiles, ARepeatedTimeIsAStepOnItsOwnTick) {
    InputTrace trace(csv("time,driver.steering\n0,0\n0.0015,0\n0.0015,0.5\n1,0.5\n"), table);
    ASSERT_LT(5 * 0.0003, 0.0015);
    take_turn(trace, 4 * 0.0003);
    EXPECT_EQ(values[steering], 0);
    take_turn(trace, 5 * 0.0003);
    EXPECT_EQ(values[steering], 0.5);
}

TEST_F(SignalFiles, ARowIndexAndNotesArePassedOver) {
    const InputTrace trace(csv(",time,note,driver.throttle\n0,0,pull away,1\n1,5,,0\n"), table);
    EXPECT_THAT(trace.signals(), ElementsAre(throttle));
    EXPECT_EQ(trace.duration(), 5);
}

TEST_F(SignalFiles, BadInputsAreRefusedWithTheirLine) {
    const auto refusal = [&](const char* text) {
        return refusal_of([&] { const InputTrace trace(csv(text), table); });
    };
    EXPECT_THAT(refusal("time,throttle\n0,0\n"), says("f.csv:1:", "Did you mean driver.throttle?"));
    EXPECT_THAT(refusal("time,wheel.1L.speed\n0,0\n"), says("f.csv:1:", "no input"));
    EXPECT_THAT(refusal("when,driver.throttle\n0,0\n"), says("f.csv:1:", "no time column"));
    EXPECT_THAT(refusal("time,driver.throttle\n0,0\n2,50\n1,0\n"),
                says("f.csv:3:", "from 0 to 1", "[%]", "f.csv:4:", "backward"));
    EXPECT_THAT(refusal("time,driver.selector\n0,0.5\n"), says("f.csv:2:", "whole number"));
    EXPECT_THAT(refusal("time,driver.selector\n0,1\n1,R\n"), says("f.csv:3:", "\"R\"", "whole number"));
    EXPECT_THAT(refusal("time,driver.throttle\n1700000000,0\n"), says("f.csv:2:", "start of the run"));
}

TEST(CycleFile, ReadsTheUsualHeaders) {
    for (const char* text :
         {"cycSecs,cycMps,cycGrade,cycRoadType\n0,0,0,0\n2.5,22.352,0.05,0\n",
          "Test Time, secs\tTarget Speed, mph\tGrade, %\n10\t0\t0\n12.5\t50\t5\n",
          "t;v [km/h];slope [deg]\n0;0;0\n2,5;80,4672;2,862405226\n",
          "<t>,<v>,<grad>\n0,0,0\n2.5,80.4672,5\n", "time_s,mph,grade\n0,0,0\n2.5,50,5%\n"}) {
        const SpeedTrace trace = read_cycle(csv(text));
        EXPECT_THAT(trace.time, ElementsAre(0, 2.5)) << text;
        EXPECT_THAT(trace.speed, ElementsAre(0, DoubleEq(22.352))) << text;
        EXPECT_THAT(trace.grade, ElementsAre(0, testing::DoubleNear(0.05, 1e-10))) << text;
    }
    EXPECT_TRUE(read_cycle(csv("time,speed\n0,0\n1,1\n")).grade.empty());
}

TEST(CycleFile, RefusesWhatCannotBeDriven) {
    const auto refusal = [](const char* text) { return refusal_of([&] { read_cycle(csv(text)); }); };
    EXPECT_THAT(refusal("time,speed\n0,0\n60,120\n"), says("f.csv:3:", "no unit", "speed [km/h]"));
    EXPECT_THAT(refusal("time,speed\n0,0\n0,-1\n"), says("f.csv:3:", "stands still", "negative"));
    EXPECT_THAT(refusal("time,speed,grade\n0,0,0\n1,1,6\n"), says("f.csv:3:", "grade [%]"));
    EXPECT_THAT(refusal("time,pace\n0,0\n"), says("no speed column", "two rows"));
}

TEST_F(SignalFiles, SelectionTakesPatternsAndSuggests) {
    EXPECT_THAT(select_signals(table, "time, wheel.1r.speed,wheel.*.speed,driver.throttle"),
                ElementsAre(right_wheel, left_wheel, throttle));
    EXPECT_THAT(select_signals(table, ""), ElementsAre(throttle, steering, selector));
    EXPECT_THAT(refusal_of([&] { select_signals(table, "driver.trottle"); }),
                says("--signals", "driver.throttle?"));
}

TEST_F(SignalFiles, AFastLogLosesNoRowAndNoBit) {
    const CsvLogReport report = log(folder.path("log.csv"), 100, 0.001, 100000);
    EXPECT_EQ(report.trouble(), "");
    const CsvTable written(read_text_file(folder.path("log.csv"), csv_size_limit));
    EXPECT_EQ(written.headings(), R"("time", "wheel.1L.speed")");
    ASSERT_EQ(written.rows(), 10001U);
    for (std::size_t row = 0; row < written.rows(); ++row) {
        ASSERT_EQ(std::stod(std::string(written.cell(row, {0}))), static_cast<double>(row) / 100);
        ASSERT_EQ(std::stod(std::string(written.cell(row, {1}))), std::sqrt(10 * row));
    }
}

TEST_F(SignalFiles, ALogKeepsItsRateWhenTheStepDoesNotDivideIt) {
    EXPECT_EQ(log(folder.path("log.csv"), 100, 0.003, 1000).rows, 301U);
    EXPECT_EQ(log(folder.path("log.csv"), 5000, 0.003, 1000).rows, 1001U);
}

TEST_F(SignalFiles, ALogReportsAFullDiskAndABadPath) {
    EXPECT_THAT(log("/dev/full", 1000, 0.001, 20000).trouble(), says("incomplete", "No space"));
    EXPECT_THAT(refusal_of([&] { log(folder.path("no/log.csv"), 100, 0.001, 1); }),
                says("no/log.csv", "cannot be written"));
}

TEST_F(SignalFiles, AStalledDiskCostsCountedRowsAndNeverTheLoop) {
    const std::string pipe = folder.path("pipe");
    ASSERT_EQ(mkfifo(pipe.c_str(), 0600), 0);
    std::ifstream reader;
    std::thread opener([&] { reader.open(pipe); });
    auto port = std::make_unique<CsvLog>(pipe, table, std::vector<SignalId>{left_wheel});
    opener.join();
    constexpr int ticks = 100000; // far more than the pipe and the ring hold
    for (int index = 0; index < ticks; ++index) {
        take_turn(*port, index * 0.01);
    }
    std::ptrdiff_t lines = 0;
    std::thread counter([&] { lines = std::count(std::istreambuf_iterator<char>(reader), {}, '\n'); });
    const CsvLogReport report = port->close();
    port.reset();
    counter.join();
    EXPECT_GT(report.lost, 0U);
    EXPECT_EQ(report.rows + report.lost, ticks);
    EXPECT_EQ(lines, report.rows + 1);
    EXPECT_THAT(report.trouble(), says("lacks", std::to_string(report.lost)));
}

} // namespace
} // namespace driveloop
