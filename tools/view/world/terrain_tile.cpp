#include "tools/view/world/terrain_tile.h"

namespace driveloop {
namespace {

constexpr int cells = 32;
constexpr int texels_a_cell = 4;
/// Texels lie on the tile's edges too, so that neighbours meet in one colour.
constexpr int texels = cells * texels_a_cell + 1;

/// The ground at the corners of a tile's cells, and of one more cell all round.
class Survey {
public:
    Survey(const Landscape& landscape, PlanPoint corner, double side) : corner_(corner), cell_(side / cells) {
        for (int row = -1; row <= cells + 1; ++row) {
            for (int column = -1; column <= cells + 1; ++column) {
                spots_.push_back(landscape.terrain(place(column, row)));
            }
        }
    }

    [[nodiscard]] PlanPoint place(double column, double row) const {
        return {corner_.x + column * cell_, corner_.y + row * cell_};
    }
    [[nodiscard]] const Landscape::Spot& at(int column, int row) const {
        const int index = (std::min(row, cells + 1) + 1) * (cells + 3) + std::min(column, cells + 1) + 1;
        return spots_[static_cast<std::size_t>(index)];
    }
    [[nodiscard]] double height(int column, int row) const { return at(column, row).height; }
    [[nodiscard]] Vec3 normal(int column, int row) const {
        return normalised({height(column - 1, row) - height(column + 1, row),
                           height(column, row - 1) - height(column, row + 1), 2 * cell_});
    }

    /// m by which a grid of every `stride`th point misses the others.
    [[nodiscard]] double error(int stride) const {
        double most = 0;
        for (int row = 0; row < cells; ++row) {
            for (int column = 0; column < cells; ++column) {
                const int x = column - column % stride;
                const int y = row - row % stride;
                const double across = static_cast<double>(column - x) / stride;
                const double between =
                    blend(blend(height(x, y), height(x + stride, y), across),
                          blend(height(x, y + stride), height(x + stride, y + stride), across),
                          static_cast<double>(row - y) / stride);
                const double twist = height(x, y) + height(x + stride, y + stride) - height(x + stride, y) -
                                     height(x, y + stride);
                most = std::max({most, std::abs(between - height(column, row)), std::abs(twist) / 4});
            }
        }
        return most;
    }

    /// Whether a cell and those round it have one cover.
    [[nodiscard]] bool is_even(int column, int row) const {
        for (int i = 0; i < 16; ++i) {
            if (at(column - 1 + i % 4, row - 1 + i / 4).cover != at(column, row).cover) {
                return false;
            }
        }
        return true;
    }

private:
    PlanPoint corner_;
    double cell_;
    std::vector<Landscape::Spot> spots_;
};

using Texel = std::array<std::uint8_t, 4>;

Texel texel_of(const Finish& finish) {
    return {finish.colour[0], finish.colour[1], finish.colour[2], finish.alpha};
}

/// The mean of four samples on a turned grid, which smooths edges along the axes too.
Texel sampled(const Landscape& landscape, const Survey& survey, int x, int y, const Finish* known) {
    constexpr std::array<PlanPoint, 4> offsets{{{-0.15, -0.45}, {0.45, -0.15}, {0.15, 0.45}, {-0.45, 0.15}}};
    std::array<int, 4> sum{};
    for (const PlanPoint offset : offsets) {
        const PlanPoint place = survey.place((x + offset.x) / texels_a_cell, (y + offset.y) / texels_a_cell);
        const std::optional<Finish> photographed = landscape.photographed(place);
        const Texel texel = texel_of(photographed       ? *photographed
                                     : known != nullptr ? *known
                                                        : landscape.finish(landscape.terrain(place).cover));
        std::ranges::transform(sum, texel, sum.begin(), std::plus());
    }
    Texel mean{};
    std::ranges::transform(sum, mean.begin(), [](int all) { return static_cast<std::uint8_t>(all / 4); });
    return mean;
}

Texture colours_of(const Landscape& landscape, const Survey& survey) {
    const bool photographed =
        landscape.has_photograph({survey.place(-1, -1), survey.place(cells + 1, cells + 1)});
    std::vector<const Finish*> known; // of each cell; null where it is mixed
    for (int row = 0; row <= cells; ++row) {
        for (int column = 0; column <= cells; ++column) {
            known.push_back(survey.is_even(column, row) ? &landscape.finish(survey.at(column, row).cover)
                                                        : nullptr);
        }
    }
    const int side = photographed || std::ranges::count(known, nullptr) > 0 ? texels : 1;
    std::vector<std::uint8_t> bytes(4 * static_cast<std::size_t>(side * side));
    auto next = bytes.begin();
    for (int y = 0; y < side; ++y) {
        for (int x = 0; x < side; ++x) {
            const int cell = y / texels_a_cell * (cells + 1) + x / texels_a_cell;
            const Finish* finish = known[static_cast<std::size_t>(cell)];
            next = std::ranges::copy(finish != nullptr && !photographed
                                         ? texel_of(*finish)
                                         : sampled(landscape, survey, x, y, finish),
                                     next)
                       .out;
        }
    }
    return {side, side, std::move(bytes)};
}

/// Its outermost ring hangs down by `skirt` m, and hides the cracks between tiles of different sizes.
void add_grid(Mesh& mesh, const Survey& survey, int stride, double skirt) {
    const int count = cells / stride + 3;
    for (int j = 0; j < count; ++j) {
        for (int i = 0; i < count; ++i) {
            const int column = std::clamp((i - 1) * stride, 0, cells);
            const int row = std::clamp((j - 1) * stride, 0, cells);
            const bool hangs = std::min(i, j) == 0 || std::max(i, j) == count - 1;
            const auto [x, y] = survey.place(column, row);
            const std::uint32_t last =
                mesh.add({x, y, survey.height(column, row) - (hangs ? skirt : 0)}, survey.normal(column, row),
                         {{255, 255, 255}},
                         {(column * texels_a_cell + 0.5) / texels, (row * texels_a_cell + 0.5) / texels});
            if (const auto above = static_cast<std::uint32_t>(count); i > 0 && j > 0) {
                mesh.join(last - above - 1, last - above, last, last - 1);
            }
        }
    }
}

} // namespace

TerrainTile::TerrainTile(const Landscape& landscape, PlanPoint corner, double side) {
    const Survey survey(landscape, corner, side);
    for (int i = 0; i < (cells + 1) * (cells + 1); ++i) {
        lowest = std::min(lowest, survey.height(i % (cells + 1), i / (cells + 1)));
        highest = std::max(highest, survey.height(i % (cells + 1), i / (cells + 1)));
    }
    error = survey.error(2) / 2;
    int stride = 1;
    while (stride < cells && survey.error(2 * stride) < side / 1500) {
        stride *= 2;
    }
    mesh = Mesh({corner.x, corner.y, lowest});
    add_grid(mesh, survey, stride, 0.01 * side + 2 * error);
    texture = colours_of(landscape, survey);
}

} // namespace driveloop
