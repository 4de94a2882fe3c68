#include "io/recording/fingerprint.h"
#include "io/recording/mcap_writer.h"
#include "io/recording/recorder.h"
#include "io/recording/recording_codec.h"
#include "io/recording/recording_reader.h"
#include "io/text/problems.h"
#include "tests/io/bare_signals.h"
#include "tests/support/scratch_folder.h"

#include <gmock/gmock.h>

#include <fcntl.h>
#include <sys/resource.h>
#include <sys/stat.h>

#include <bit>
#include <cmath>
#include <csignal>
#include <fstream>
#include <thread>

namespace driveloop {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

class Recording : public testing::Test, public BareSignals {
public:
    Recording() : BareSignals(30) {}

    void set_values(std::uint64_t index) {
        tick.index = index;
        inputs[throttle] = std::cos(static_cast<double>(index));
        for (SignalId id = speed; id < signals.size(); ++id) {
            signals[id] = std::sin(static_cast<double>(index * id));
        }
    }

    void feed(Recorder& recorder, std::uint64_t ticks, bool wait = true) {
        for (std::uint64_t index = 0; index < ticks; ++index) {
            while (wait && !recorder.await_ready()) {
            }
            set_values(index);
            recorder.write(tick);
        }
    }

    RecorderReport record(std::uint64_t ticks) {
        Recorder recorder(settings, table);
        feed(recorder, ticks);
        return recorder.close();
    }

    static std::string contents(const std::string& file) {
        std::ostringstream bytes;
        bytes << std::ifstream(file, std::ios::binary).rdbuf();
        return bytes.str();
    }

    static RecordingExtent extent_of(const std::string& file) {
        RecordingReader reader(file);
        while (reader.next_ticks()) {
        }
        return reader.extent();
    }

    static std::string complaint(const std::string& file) {
        try {
            return "none: " + summarise_recording(file);
        } catch (const BadInput& error) {
            return error.what();
        }
    }

    ScratchFolder folder;
    std::string path = folder.path("run.mcap");
    RecorderSettings settings{.path = path, .settings = "name = \"Lkw für 12 t\"\n", .step = step};
};

TEST_F(Recording, HoldsEveryTickOfARunLongerThanItsQueue) {
    const RecorderReport report = record(10'001);
    EXPECT_TRUE(report.complete());
    EXPECT_EQ(report.bytes, contents(path).size());

    RecordingReader reader(path);
    EXPECT_EQ(reader.run().settings, settings.settings);
    EXPECT_EQ(reader.run().table.names(), table.names());
    EXPECT_EQ(reader.run().table.inputs(), table.inputs());
    std::uint64_t index = 0;
    while (const auto block = reader.next_ticks()) {
        for (std::size_t row = 0; row < block->size(); ++row) {
            set_values(index++);
            ASSERT_EQ(block->inputs[row * 4], inputs[throttle]);
            ASSERT_EQ(block->digests[row], digest(signals));
            ASSERT_TRUE(differing_signals(signals, block->digests[row],
                                          std::span(block->checks).subspan(row * table.size()))
                            .empty());
        }
    }
    EXPECT_EQ(index, 10'001);
    EXPECT_EQ(describe_gaps(reader.extent()), "");
}

TEST_F(Recording, HoldsEveryValueAtItsSampleRate) {
    record(1001);
    RecordingReader reader(path);
    std::uint64_t index = 0;
    for (; const auto sample = reader.next_sample(); index += 10) {
        set_values(index);
        ASSERT_EQ(sample->tick, index);
        ASSERT_EQ(sample->values, signals);
    }
    EXPECT_EQ(index, 1010);
}

TEST_F(Recording, ReachesTheDiskWhileTheRunGoesOn) {
    Recorder recorder(settings, table);
    feed(recorder, 7);
    for (int tries = 0; tries < 600 && extent_of(path).ticks < 7; ++tries) {
        std::this_thread::sleep_for(std::chrono::milliseconds(100));
    }
    EXPECT_EQ(extent_of(path).ticks, 7);
    EXPECT_FALSE(extent_of(path).closed);
}

TEST_F(Recording, CutShortItOpensUpToItsLastWholeChunk) {
    record(60'000);
    const std::string whole = contents(path);
    const RecordingExtent cut = extent_of(folder.write("cut.mcap", whole.substr(0, whole.size() * 3 / 4)));
    EXPECT_GT(cut.ticks, 10'000);
    EXPECT_LT(cut.ticks, 46'000);
    EXPECT_THAT(describe_gaps(cut), HasSubstr("cut short"));
}

TEST_F(Recording, NoDamageToItsDataGoesUnnoticed) {
    record(50);
    const std::string whole = contents(path);
    // The footer gives where the summary starts; the 13 bytes before that end the data.
    std::uint64_t summary = 0;
    whole.copy(reinterpret_cast<char*>(&summary), 8, whole.size() - 28);
    for (std::size_t at = 8; at < summary - 13; at += 23) {
        std::string damaged = whole;
        damaged[at] = static_cast<char>(damaged[at] ^ (1 << (at % 8)));
        ASSERT_THAT(complaint(folder.write("bad.mcap", damaged)), HasSubstr("bad.mcap: ")) << at;
    }
}

TEST_F(Recording, OtherFilesAreNamedForWhatTheyAre) {
    EXPECT_THAT(complaint(path), HasSubstr("No such file"));
    EXPECT_THAT(complaint(folder.write("empty.mcap", "")), HasSubstr("the file is empty"));
    EXPECT_THAT(complaint(folder.write("a.csv", "time,body.speed\n0,1\n")), HasSubstr("not an MCAP file"));

    const auto with_message = [&](std::string_view topic, const Bytes& message) {
        McapWriter writer(path, "another program");
        writer.write(writer.add_channel(topic, "Other", {}), 0, message);
        writer.finish();
        return complaint(path);
    };
    EXPECT_THAT(with_message("/camera", {1, 2, 3}), HasSubstr("not a Driveloop recording"));
    EXPECT_THAT(with_message(run_topic, {1, 2, 3}), HasSubstr("malformed"));
    // A FlatBuffers table whose only field, the first, is 3.
    EXPECT_THAT(with_message(run_topic, {12, 0, 0, 0, 0, 0, 6, 0, 8, 0, 4, 0, 6, 0, 0, 0, 3, 0, 0, 0}),
                HasSubstr("in format 3"));
}

TEST_F(Recording, EachBranchOfARewoundDriveReadsAsAWholeRun) {
    settings.may_branch = true;
    settings.buses = {"chassis"};
    Recorder recorder(settings, table);
    std::uint64_t loop_tick = 0;
    const auto drive = [&](std::uint64_t first, std::uint64_t last, std::uint8_t mark) {
        for (tick.index = first; tick.index <= last; ++tick.index) {
            inputs[throttle] = signals[speed] = mark;
            recorder.can_frames().put({.tick = loop_tick++, .frame = {.id = mark}});
            recorder.write(tick);
        }
        for (int frozen = 0; frozen < 50; ++frozen) {
            recorder.can_frames().put({.tick = loop_tick++, .frame = {.id = 99}});
            recorder.skip();
        }
    };
    drive(0, 700, 1);
    drive(451, 900, 2);
    drive(124, 300, 3); // from before the first fork
    ASSERT_TRUE(recorder.close().complete());

    const std::array<std::uint64_t, 3> ends{700, 900, 300};
    const std::array<std::uint64_t, 3> forks{700, 450, 123};
    for (std::size_t branch = 0; branch < 3; ++branch) {
        const auto mark = [&](std::uint64_t index) { return index > forks.at(branch) ? branch + 1 : 1; };
        RecordingReader ticks(path, branch);
        EXPECT_THAT(ticks.rewinds(), ElementsAre(Rewind{700, 450}, Rewind{900, 123}));
        std::uint64_t index = 0;
        while (const auto block = ticks.next_ticks()) {
            for (std::size_t row = 0; row < block->size(); ++row, ++index) {
                ASSERT_EQ(block->first_tick + row, index);
                ASSERT_EQ(block->inputs[row * table.inputs().size()], mark(index));
            }
        }
        EXPECT_EQ(index, ends.at(branch) + 1);
        EXPECT_EQ(describe_gaps(ticks.extent()), "");

        RecordingReader samples(path, branch);
        for (index = 0; const auto sample = samples.next_sample(); index += 10) {
            ASSERT_EQ(sample->tick, index);
            ASSERT_EQ(sample->values[speed], mark(index));
        }
        EXPECT_EQ(index, ends.at(branch) + 10);

        RecordingReader bus(path, branch);
        for (index = 0; const auto frames = bus.next_frames();) {
            for (const BusFrame& entry : *frames) {
                ASSERT_EQ(entry.tick, index);
                ASSERT_EQ(entry.frame.id, mark(index++));
            }
        }
        EXPECT_EQ(index, ends.at(branch) + 1);
    }
    EXPECT_EQ(extent_of(path).ticks, 301);
    EXPECT_THROW(RecordingReader(path, 3), BadInput);
}

TEST_F(Recording, AFileThatCannotBeMadeIsBadInput) {
    settings.path = folder.path("absent/run.mcap");
    EXPECT_THROW(record(1), BadInput);
}

TEST_F(Recording, AStalledDiskLosesTicksButNeverHoldsUpTheLoop) {
    ASSERT_EQ(mkfifo(path.c_str(), 0600), 0);
    const int unread_end = open(path.c_str(), O_RDONLY | O_NONBLOCK);
    Recorder recorder(settings, table);
    feed(recorder, 100'000, false);
    std::string bytes;
    std::thread disk([&, stream = std::ifstream(path, std::ios::binary)]() mutable {
        bytes.assign(std::istreambuf_iterator<char>(stream), {});
    });
    const RecorderReport report = recorder.close();
    disk.join();
    close(unread_end);
    EXPECT_GT(report.lost_ticks, 0);
    EXPECT_EQ(report.ticks + report.lost_ticks, 100'000);
    const RecordingExtent extent = extent_of(folder.write("gaps.mcap", bytes));
    EXPECT_EQ(std::pair(extent.ticks, extent.lost_ticks), std::pair(report.ticks, report.lost_ticks));
}

TEST_F(Recording, AFullDiskIsReportedAndWhatWasWrittenOpens) {
    rlimit usual{};
    getrlimit(RLIMIT_FSIZE, &usual);
    const rlimit small{1'500'000, usual.rlim_max};
    const auto handler = std::signal(SIGXFSZ, SIG_IGN);
    setrlimit(RLIMIT_FSIZE, &small);
    const RecorderReport report = record(100'000);
    setrlimit(RLIMIT_FSIZE, &usual);
    std::signal(SIGXFSZ, handler);
    EXPECT_EQ(report.error, "File too large");
    EXPECT_GT(report.lost_ticks, 0);
    EXPECT_GT(extent_of(path).ticks, 0);
}

TEST_F(Recording, TheFingerprintNamesALoneSignalHoweverItChanged) {
    set_values(3);
    std::vector<std::uint8_t> checks(signals.size());
    std::ranges::transform(signals, checks.begin(), check_bits);
    for (SignalId id = 0; id < signals.size(); ++id) {
        // 15 and 30 units in the last place leave the check bits as they were. The last flips the sign.
        for (const std::uint64_t change : {1UL, 14UL, 15UL, 30UL, 1UL << 52U, 1UL << 63U}) {
            std::vector<double> changed = signals;
            changed[id] = std::bit_cast<double>(std::bit_cast<std::uint64_t>(signals[id]) + change);
            ASSERT_NE(digest(changed), digest(signals));
            ASSERT_THAT(differing_signals(changed, digest(signals), checks), ElementsAre(id));
        }
    }
    std::vector<double> swapped = signals;
    std::swap(swapped[7], swapped[9]);
    EXPECT_NE(digest(swapped), digest(signals));
}

} // namespace
} // namespace driveloop
