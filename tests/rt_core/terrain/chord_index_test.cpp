#include "rt_core/terrain/chord_index.h"

#include <gtest/gtest.h>

#include <cmath>
#include <random>

namespace driveloop {
namespace {

using Chord = ChordIndex::Chord;

/// Each chord turns from the last by up to `turn` rad, and one in fifty has no length.
std::vector<Chord> wandering_line(PlanPoint from, double turn, std::mt19937& random) {
    std::uniform_real_distribution<double> share(0, 1);
    std::vector<Chord> chords;
    double heading = 0;
    for (int i = 0; i < 300; ++i) {
        heading += turn * (2 * share(random) - 1);
        const double length = i % 50 == 25 ? 0 : 2 * share(random);
        chords.push_back({from, {from.x + length * std::cos(heading), from.y + length * std::sin(heading)}});
        from = chords.back().to;
    }
    return chords;
}

double distance_to(const Chord& chord, double share, PlanPoint p) {
    return std::hypot(std::lerp(chord.from.x, chord.to.x, share) - p.x,
                      std::lerp(chord.from.y, chord.to.y, share) - p.y);
}

void expect_as_by_trying_all(const std::vector<Chord>& chords, double reach, std::mt19937& random) {
    const ChordIndex index(chords, reach);
    std::uniform_real_distribution<double> aside(-1.2 * reach, 1.2 * reach);
    for (std::size_t trial = 0; trial < 10 * chords.size(); ++trial) {
        const PlanPoint& corner = chords[trial % chords.size()].to;
        const PlanPoint p{corner.x + aside(random), corner.y + aside(random)};
        double least = unlimited;
        for (const Chord& chord : chords) {
            least = std::min(least, distance_to(chord, share_along(chord.from, chord.to, p), p));
        }
        const auto found = index.nearest(p);
        ASSERT_EQ(found.has_value(), least < reach) << "at " << p.x << ", " << p.y;
        if (found) {
            ASSERT_NEAR(distance_to(chords[found->chord], found->share, p), least, 1e-7);
        }
    }
}

TEST(ChordIndex, FindsWhatTryingEveryChordFindsOnGentleAndTangledLines) {
    std::mt19937 random(1); // NOLINT(cert-msc51-cpp)
    for (const PlanPoint start : {PlanPoint{-20, 0}, PlanPoint{4e7, -4e7}}) {
        for (const double turn : {0.0, 0.1, 1.0, math::pi}) {
            for (const double reach : {0.5, 18.0, 300.0}) {
                SCOPED_TRACE(testing::Message() << "turn " << turn << ", reach " << reach);
                expect_as_by_trying_all(wandering_line(start, turn, random), reach, random);
            }
        }
    }
}

TEST(ChordIndex, ReachesPastBothEndsAndFindsNothingForAPointThatIsNowhere) {
    const ChordIndex index({{{0, 0}, {2, 0}}, {{2, 0}, {4, 0}}}, 10);
    const auto before = index.nearest({-9, 1}).value_or(ChordIndex::Place{9, 9});
    const auto past = index.nearest({13, -1}).value_or(ChordIndex::Place{9, 9});
    EXPECT_EQ(std::pair(before.chord, before.share), std::pair(0UL, 0.0));
    EXPECT_EQ(std::pair(past.chord, past.share), std::pair(1UL, 1.0));
    EXPECT_FALSE(index.nearest({-8, 8}));
    EXPECT_FALSE(index.nearest({unlimited, 0}));
    EXPECT_FALSE(index.nearest({std::nan(""), 0}));
}

} // namespace
} // namespace driveloop
