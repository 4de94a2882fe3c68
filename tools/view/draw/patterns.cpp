#include "tools/view/draw/patterns.h"

namespace driveloop {
namespace {

std::uint8_t byte_of(double share) {
    return static_cast<std::uint8_t>(255 * clamp01(share));
}

/// Octaves from `period` features across, each `gain` times as strong as the last. Its mean is 0.5.
double octaves(PlanPoint share, std::int64_t period, int count, double gain, std::int64_t seed) {
    double sum = 0;
    double strength = 1;
    for (int octave = 0; octave < count; ++octave, period *= 2) {
        const auto scale = static_cast<double>(period);
        sum += strength * (smooth_noise(share.x * scale, share.y * scale, seed + octave, period) - 0.5);
        strength *= gain;
    }
    return 0.5 + 0.5 * sum;
}

/// Paints trees leaf by leaf. Places are shares of one picture, with y up.
class Easel {
public:
    static constexpr int side = 512;
    static constexpr int columns = side * static_cast<int>(Foliage::count);

    Easel() : texels(std::size_t{4} * columns * side) {
        for (std::size_t i = 0; i < texels.size(); i += 4) { // what a leaf's edge fades into
            std::ranges::copy(Srgb{58, 82, 38}, &texels[i]);
        }
    }

    double chance() { return scatter(++draws_, 0, 5); }

    void dab(Foliage picture, PlanPoint at, double radius, const Vec3& colour) {
        const int reach = static_cast<int>(radius * side);
        for (int dy = -reach; dy <= reach; ++dy) {
            for (int dx = -reach; dx <= reach; ++dx) {
                const int x = static_cast<int>(at.x * side) + dx;
                const int y = static_cast<int>(at.y * side) + dy;
                if (dx * dx + dy * dy <= reach * reach && x > 3 && x < side - 4 && y >= 0 && y < side - 4) {
                    const int texel = y * columns + static_cast<int>(picture) * side + x;
                    std::ranges::copy(std::array{byte_of(colour.x), byte_of(colour.y), byte_of(colour.z),
                                                 std::uint8_t{255}},
                                      &texels[4 * static_cast<std::size_t>(texel)]);
                }
            }
        }
    }

    void limb(Foliage picture, PlanPoint from, PlanPoint to, double radius) {
        for (int step = 0; step <= 120; ++step) {
            const double share = step / 120.0;
            dab(picture, {blend(from.x, to.x, share), blend(from.y, to.y, share)}, radius * (1 - 0.6 * share),
                (0.8 + 0.3 * chance()) * Vec3{0.27, 0.22, 0.17});
        }
    }

    /// Clumps within an ellipse, each lit from above.
    void crown(Foliage picture, PlanPoint centre, PlanPoint size, const Vec3& colour) {
        for (int clump = 0; clump < 85; ++clump) {
            const auto [sin, cos] = math::sin_cos(2 * math::pi * chance());
            const double out = std::sqrt(chance());
            const double radius = 0.04 + 0.04 * chance();
            const double light = 0.62 + 0.2 * out * sin + 0.003 * clump + 0.15 * chance();
            for (int leaf = 0; leaf < 130; ++leaf) {
                const auto [up, right] = math::sin_cos(2 * math::pi * chance());
                const double far = std::sqrt(chance());
                dab(picture,
                    {centre.x + out * cos * size.x + far * right * radius,
                     centre.y + out * sin * size.y + 0.8 * far * up * radius},
                    0.004 + 0.004 * chance(), (light + 0.24 * far * up + 0.2 * chance()) * colour);
            }
        }
    }

    void spruce() {
        limb(Foliage::spruce, {0.5, 0}, {0.5, 0.95}, 0.016);
        for (int branch = 0; branch < 260; ++branch) {
            const double height = 0.16 + 0.82 * branch / 260;
            const double reach = (1.01 - height) * 0.42 * (2 * chance() - 1);
            const double light = 0.6 + 0.35 * chance();
            for (int needle = 0; needle < 60; ++needle) {
                const double out = chance();
                dab(Foliage::spruce,
                    {0.5 + out * reach, height - 0.3 * out * std::abs(reach) - 0.03 * chance()}, 0.005,
                    (light + 0.35 * out + 0.15 * chance()) * Vec3{0.17, 0.29, 0.17});
            }
        }
    }

    std::vector<std::uint8_t> texels;

private:
    std::int64_t draws_ = 0;
};

} // namespace

double scatter(std::int64_t x, std::int64_t y, std::int64_t seed) {
    std::uint64_t bits = static_cast<std::uint64_t>(x) * 0x9E3779B97F4A7C15U +
                         static_cast<std::uint64_t>(y) * 0xC13FA9A902A6328FU +
                         static_cast<std::uint64_t>(seed) * 0xD1B54A32D192ED03U;
    bits = (bits ^ (bits >> 31U)) * 0xBF58476D1CE4E5B9U;
    bits = (bits ^ (bits >> 29U)) * 0x94D049BB133111EBU;
    return static_cast<double>(bits >> 40U) / (1U << 24U);
}

double smooth_noise(double x, double y, std::int64_t seed, std::int64_t period) {
    const auto column = static_cast<std::int64_t>(std::floor(x));
    const auto row = static_cast<std::int64_t>(std::floor(y));
    const auto at = [&](std::int64_t i, std::int64_t j) {
        return period > 0 ? scatter(i & (period - 1), j & (period - 1), seed) : scatter(i, j, seed);
    };
    const double across = smooth_step(x - std::floor(x));
    return blend(blend(at(column, row), at(column + 1, row), across),
                 blend(at(column, row + 1), at(column + 1, row + 1), across), smooth_step(y - std::floor(y)));
}

Texture noise_texture() {
    constexpr int side = 256;
    std::vector<std::uint8_t> texels;
    for (int row = 0; row < side; ++row) {
        for (int column = 0; column < side; ++column) {
            const PlanPoint share{static_cast<double>(column) / side, static_cast<double>(row) / side};
            texels.insert(texels.end(),
                          {byte_of(octaves(share, 32, 4, 1.0, 10)), byte_of(octaves(share, 8, 5, 0.8, 20)),
                           byte_of(octaves(share, 4, 6, 0.55, 30)), 255});
        }
    }
    return {side, side, std::move(texels), true};
}

Texture foliage_texture() {
    Easel easel;
    easel.limb(Foliage::oak, {0.5, 0}, {0.49, 0.6}, 0.026);
    easel.limb(Foliage::oak, {0.5, 0.17}, {0.3, 0.5}, 0.012);
    easel.limb(Foliage::oak, {0.5, 0.21}, {0.7, 0.5}, 0.012);
    easel.crown(Foliage::oak, {0.5, 0.6}, {0.38, 0.31}, {0.3, 0.42, 0.18});
    easel.limb(Foliage::poplar, {0.5, 0}, {0.5, 0.7}, 0.018);
    easel.crown(Foliage::poplar, {0.5, 0.56}, {0.19, 0.36}, {0.37, 0.47, 0.2});
    easel.spruce();
    easel.crown(Foliage::bush, {0.5, 0.5}, {0.38, 0.38}, {0.3, 0.41, 0.19});
    return {Easel::columns, Easel::side, std::move(easel.texels)};
}

} // namespace driveloop
