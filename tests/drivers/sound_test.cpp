#include "drivers/sound/sound_output.h"
#include "drivers/sound/synthesiser.h"
#include "tests/drivers/virtual_cockpit.h"
#include "tests/support/drive.h"
#include "tests/support/scratch_folder.h"

#include <SDL.h>
#include <gmock/gmock.h>

#include <complex>
#include <filesystem>
#include <fstream>
#include <numeric>

namespace driveloop {
namespace {

using Samples = std::vector<float>;

/// A frame of a 60 Hz display.
constexpr std::size_t frame_samples = audio_rate / 60;

Samples play(Synthesiser& synthesiser, const SoundCues& cues, double seconds) {
    Samples samples(frame_samples * static_cast<std::size_t>(std::lround(60 * seconds)));
    for (std::size_t first = 0; first < samples.size(); first += frame_samples) {
        synthesiser.hear(cues);
        synthesiser.render(std::span(samples).subspan(first, frame_samples));
    }
    return samples;
}

/// Once it has settled.
Samples steady(SoundCues cues, double seconds = 0.7) {
    Synthesiser synthesiser;
    cues.audible = true;
    play(synthesiser, cues, 0.4);
    return play(synthesiser, cues, seconds);
}

double rms(std::span<const float> samples) {
    double sum = 0;
    for (const double sample : samples) {
        sum += square(sample);
    }
    return std::sqrt(sum / static_cast<double>(samples.size()));
}

/// The amplitude of a sine of that frequency, through a Hann window.
double amplitude(std::span<const float> samples, double frequency) {
    const auto count = static_cast<double>(samples.size());
    double real = 0;
    double imaginary = 0;
    double index = 0;
    for (const double sample : samples) {
        const double weighted = sample * square(std::sin(math::pi * index / count));
        const double phase = 2 * math::pi * frequency * index++ / audio_rate;
        real += weighted * std::cos(phase);
        imaginary += weighted * std::sin(phase);
    }
    return 4 * std::hypot(real, imaginary) / count;
}

/// Hz of the strongest line of the whole spectrum, to within 0.75 Hz.
double strongest_line(const Samples& samples) {
    constexpr std::size_t size = 32768;
    std::vector<std::complex<double>> bins(size);
    for (std::size_t index = 0, reversed = 0; index < size; ++index) {
        bins[reversed] = samples.at(index) * square(std::sin(math::pi * static_cast<double>(index) / size));
        for (std::size_t bit = size / 2; bit > 0 && ((reversed ^= bit) & bit) == 0;) {
            bit /= 2;
        }
    }
    for (std::size_t half = 1; half < size; half *= 2) {
        for (std::size_t k = 0; k < half; ++k) {
            const auto twiddle =
                std::polar(1.0, -math::pi * static_cast<double>(k) / static_cast<double>(half));
            for (std::size_t low = k; low < size; low += 2 * half) {
                const std::complex<double> odd = twiddle * bins[low + half];
                bins[low + half] = bins[low] - odd;
                bins[low] += odd;
            }
        }
    }
    bins.resize(size / 2);
    const auto peak = std::ranges::max_element(bins, {}, [](const auto& bin) { return std::norm(bin); });
    return static_cast<double>(peak - bins.begin()) * audio_rate / size;
}

SoundCues engine(double revs, int cylinders, double load) {
    return {
        .audible = true, .engine_speed = revs * rpm, .cylinders = cylinders, .firing = true, .load = load};
}

TEST(EngineSound, ItsStrongestLineIsTheFiringFrequency) {
    for (const auto& [revs, cylinders, load] : {std::tuple{600, 6, 0.0},
                                                {1450, 6, 1.0},
                                                {3100, 4, 0.5},
                                                {6200, 4, 1.0},
                                                {2500, 5, 0.0},
                                                {4000, 8, 0.3}}) {
        EXPECT_NEAR(strongest_line(steady(engine(revs, cylinders, load))), revs / 60.0 * cylinders / 2, 0.75);
    }
}

TEST(EngineSound, LoadAndTheEngineBrakeMakeItLouderAndBrighter) {
    const Samples light = steady(engine(1600, 6, 0));
    SoundCues braking = engine(1600, 6, 0);
    braking.engine_brake = 1;
    const auto brightness = [](const Samples& sound) { return amplitude(sound, 800) / amplitude(sound, 80); };
    for (const Samples& hard : {steady(engine(1600, 6, 1)), steady(braking)}) {
        EXPECT_GT(rms(hard), 2 * rms(light));
        EXPECT_GT(brightness(hard), 2 * brightness(light));
    }
}

TEST(EngineSound, NoHarmonicFoldsBackIntoTheBand) {
    SoundCues cues = engine(9100, 12, 1);
    cues.engine_brake = 1;
    const Samples sound = steady(cues);
    EXPECT_LT(amplitude(sound, audio_rate - 30 * 910), 1e-3 * amplitude(sound, 910));
}

TEST(Whines, AreOrdersOfTheirShafts) {
    EXPECT_NEAR(strongest_line(steady({.engine_speed = 3000 * rpm, .load = 1})), 24 * 50, 0.75);
    EXPECT_NEAR(strongest_line(steady({.retarder = 1, .shaft_speed = 1800 * rpm})), 20 * 30, 0.75);
    EXPECT_EQ(rms(steady({.shaft_speed = 1800 * rpm})), 0);
}

TEST(Warnings, SoundAtTheirPitches) {
    EXPECT_NEAR(strongest_line(steady({.low_air = true})), 2400, 0.75);
    EXPECT_NEAR(strongest_line(steady({.faults = 1})), 660, 0.75);
    const Samples alarm = steady({.reversing = true}, 1.1); // from 0.4 s
    EXPECT_EQ(rms(std::span(alarm).subspan(audio_rate * 3 / 10, audio_rate / 4)), 0);
    EXPECT_GT(amplitude(std::span(alarm).last(audio_rate * 2 / 5), 1200), 0.04);
}

TEST(Noise, HasUnitPowerInAnyBand) {
    for (NoiseBand band : {NoiseBand(130, 0.8), NoiseBand(4500, 0.9), NoiseBand(1130, 5)}) {
        Samples samples(std::size_t{4} * audio_rate);
        std::ranges::generate(samples, [&] { return static_cast<float>(band.next()); });
        EXPECT_NEAR(rms(samples), 1, 0.05);
    }
}

TEST(Synthesiser, FadesOutWhenTheFramesStopOrTheDriveIsFrozen) {
    Synthesiser synthesiser;
    SoundCues cues = engine(1500, 6, 1);
    play(synthesiser, cues, 0.3);
    Samples after(audio_rate);
    synthesiser.render(after);
    EXPECT_GT(rms(std::span(after).first(audio_rate * 2 / 5)), 0.05);
    EXPECT_EQ(rms(std::span(after).last(audio_rate * 2 / 5)), 0);

    EXPECT_GT(rms(play(synthesiser, cues, 0.3)), 0.05);
    cues.audible = false;
    play(synthesiser, cues, 0.12);
    EXPECT_EQ(rms(play(synthesiser, cues, 0.1)), 0);
}

TEST(Synthesiser, AJumpInTheCuesMakesNoClick) {
    // A motor is two sines, whose slope is known: amplitude × 2π f, at 1200 Hz and at twice that.
    Synthesiser synthesiser;
    Samples sound = play(synthesiser, {.audible = true, .engine_speed = 500 * rpm}, 0.3);
    std::ranges::copy(play(synthesiser, {.audible = true, .engine_speed = 3000 * rpm, .load = 1}, 0.6),
                      std::back_inserter(sound));
    const std::span<const float> end = std::span(sound).last(audio_rate / 4);
    const double steepest =
        2 * math::pi * (1200 * amplitude(end, 1200) + 2400 * amplitude(end, 2400)) / audio_rate;
    for (std::size_t index = 1; index < sound.size(); ++index) {
        ASSERT_LE(std::abs(sound[index] - sound[index - 1]), 1.02 * steepest) << index;
    }
}

TEST(Synthesiser, StaysWithinItsVolumeWhateverTheSignalsHold) {
    Drive truck(world_of("truck"));
    SoundCueReader reader(truck.simulation().table());
    Synthesiser synthesiser(0.5);
    const SignalId count = truck.simulation().table().size();
    double loudest = 0;
    for (const double value : {0.0, 1e300, -1e300, std::nan(""), HUGE_VAL, 1.0, 7e4}) {
        for (const double sample : play(synthesiser, reader.read(std::vector<double>(count, value)), 0.15)) {
            ASSERT_LE(std::abs(sample), 0.5) << value;
            loudest = std::max(loudest, sample);
        }
    }
    EXPECT_GT(loudest, 0.3);
}

/// A vehicle that is listened to as a view would, 60 times a second.
class HeardDrive : public Drive {
public:
    explicit HeardDrive(const WorldSettings& world, const InputValues& inputs = {})
        : Drive(world, inputs), reader_(simulation().table()) {}

    Samples listen(double seconds) {
        Samples samples;
        for (int frame = 0; frame < 60 * seconds; ++frame) {
            run(1.0 / 60);
            cues = reader_.read(simulation().signals());
            std::ranges::copy(play(synthesiser_, cues, 1.0 / 60), std::back_inserter(samples));
        }
        return samples;
    }

    SoundCues cues;

private:
    SoundCueReader reader_;
    Synthesiser synthesiser_;
};

/// The RMS of the differences between samples, which weighs a hiss far above an engine.
double treble(Samples samples) {
    std::adjacent_difference(samples.begin(), samples.end(), samples.begin());
    return rms(std::span(samples).subspan(1));
}

TEST(VehicleSound, AnIdlingEngineHasThePitchOfItsFile) {
    for (const auto& [vehicle, firing] : {std::pair{"truck", 600 / 60.0 * 3}, {"car", 750 / 60.0 * 2}}) {
        HeardDrive drive(world_of(vehicle));
        drive.listen(0.4);
        EXPECT_NEAR(strongest_line(drive.listen(0.7)), firing, 0.75) << vehicle;
    }
    EXPECT_LT(rms(HeardDrive(world_of("car_electric")).listen(0.3)), 1e-4);
}

TEST(VehicleSound, AirBrakesHissAsTheyAreLetOffAndHydraulicOnesDoNot) {
    for (const auto& [vehicle, air] : {std::pair{"truck", true}, {"car", false}}) {
        HeardDrive drive(world_of(vehicle));
        drive.listen(0.3);
        const double quiet = treble(drive.listen(0.3));
        drive.set("driver.brake", 0.7);
        EXPECT_LT(treble(drive.listen(0.6)), 1.5 * quiet) << vehicle;
        drive.set("driver.brake", 0);
        EXPECT_EQ(treble(drive.listen(0.4)) > 5 * quiet, air) << vehicle;
    }
}

TEST(VehicleSound, TyresSquealAtTheLimitOnADryRoadButNotOnIceOrInGentleBends) {
    for (const auto& [friction, rim, squeals] :
         {std::tuple{"1", 3.0, true}, {"1", 0.2, false}, {"0.15", 3.0, false}}) {
        HeardDrive drive(world_of("car", {"start.speed=25", std::string("ground.friction=") + friction}));
        drive.set("driver.steering", rim);
        drive.listen(0.4);
        EXPECT_EQ(std::abs(strongest_line(drive.listen(0.7)) - 900) < 45, squeals) << friction << ' ' << rim;
    }
}

TEST(VehicleSound, AnImpactSoundsOnceByItsDeltaVAndNotWhenTimeGoesBack) {
    SignalTable table;
    table.add_output({.name = "impact.count"});
    table.add_output({.name = "impact.delta_v"});
    SoundCueReader reader(table);
    Synthesiser synthesiser;
    const auto loudness = [&](double count, double delta_v, double seconds) {
        return rms(play(synthesiser, reader.read(std::array{count, delta_v}), seconds));
    };
    EXPECT_EQ(loudness(3, 5, 0.2), 0) << "those before the first frame are over";
    EXPECT_EQ(loudness(1, 5, 0.2), 0);
    const double nudge = loudness(2, 0.3, 0.3);
    loudness(2, 0.3, 1.5);
    EXPECT_LT(loudness(2, 0.3, 0.2), 0.01 * nudge);
    EXPECT_GT(loudness(3, 9, 0.3), 3 * nudge);
}

class AudioDriver : public testing::Test {
protected:
    static void choose(const char* driver) {
        SDL_SetHintWithPriority(SDL_HINT_AUDIODRIVER, driver, SDL_HINT_OVERRIDE);
    }
    void TearDown() override { SDL_ResetHint(SDL_HINT_AUDIODRIVER); }

    Drive truck{world_of("truck")};
};

TEST_F(AudioDriver, WithNoDeviceItSaysSoAndRunsWithout) {
    choose("absent");
    SoundOutput output(truck.simulation().table());
    output.play(truck.simulation().signals());
    EXPECT_THAT(output.trouble(), testing::StartsWith("There is no sound"));
}

TEST_F(AudioDriver, WhatReachesSdlsDiskDeviceIsTheEngine) {
    const ScratchFolder folder;
    const std::string file = folder.path("sound.raw");
    SDL_setenv("SDL_DISKAUDIOFILE", file.c_str(), 1);
    choose("disk");
    SoundOutput output(truck.simulation().table());
    ASSERT_EQ(output.trouble(), "");
    Samples last(32768);
    const std::size_t bytes = last.size() * sizeof(float);
    // A busy host may starve it of frames for a while, so it is given until it has played a clean stretch.
    std::uintmax_t examined = bytes;
    EXPECT_TRUE(eventually([&] {
        output.play(truck.simulation().signals());
        if (std::filesystem::file_size(file) < examined + bytes / 2) {
            return false;
        }
        examined = std::filesystem::file_size(file) / sizeof(float) * sizeof(float);
        std::ifstream(file, std::ios::binary)
            .seekg(static_cast<std::streamoff>(examined - bytes))
            .read(reinterpret_cast<char*>(last.data()), static_cast<std::streamsize>(bytes));
        return std::abs(strongest_line(last) - 30) < 0.75 && rms(last) > 0.02;
    }));
}

} // namespace
} // namespace driveloop
