#pragma once

#include "tools/view/draw/panels.h"

// What is drawn. Nothing here calls OpenGL until it is first used, so a scene can be made without a display.
namespace driveloop {

constexpr float single(double value) noexcept {
    return static_cast<float>(value);
}

struct Vertex {
    std::array<float, 3> place;
    std::array<float, 3> normal;
    std::array<float, 2> texel;
    std::array<std::uint8_t, 4> colour;
    float sheen;
};

/// Triangles. They are kept from `origin`, so that single precision serves at any place in the world.
class Mesh {
public:
    explicit Mesh(const Vec3& origin = {}) : origin_(origin) {}
    explicit Mesh(const Panels& panels) { add(panels); }

    /// Gives the vertex's number.
    std::uint32_t add(const Vec3& place, const Vec3& normal, const Finish& finish, PlanPoint texel = {});
    void add(const Panels& panels, const Placement& placement = {});
    /// Joins four vertices, given anticlockwise.
    void join(std::uint32_t a, std::uint32_t b, std::uint32_t c, std::uint32_t d);
    /// A rectangle with a part of a texture on it. `corner` is its lower left, and `low` the texel there.
    void add_picture(const Vec3& corner, const Vec3& right, const Vec3& up, const PlanBox& texels,
                     const Finish& finish);

    /// Sends it to the graphics card, if it has changed, and draws it.
    void draw() const;
    [[nodiscard]] std::size_t triangles() const noexcept { return indices_.size() / 3; }
    [[nodiscard]] const Vec3& origin() const noexcept { return origin_; }
    [[nodiscard]] const Bounds& bounds() const noexcept { return bounds_; }

private:
    struct Buffers;

    Vec3 origin_;
    Bounds bounds_;
    std::vector<Vertex> vertices_;
    std::vector<std::uint32_t> indices_;
    mutable std::shared_ptr<Buffers> buffers_;
};

/// Meshes of things that never move, one for each square of the ground, so that those out of sight cost
/// little.
class Plots {
public:
    Mesh& at(const Vec3& place);
    [[nodiscard]] const auto& all() const noexcept { return meshes_; }

private:
    std::map<std::pair<double, double>, Mesh> meshes_;
};

/// A square picture or a strip of them, with a byte each of red, green, blue and alpha.
class Texture {
public:
    Texture() = default;
    Texture(int columns, int rows, std::vector<std::uint8_t> texels, bool repeats = false)
        : columns_(columns), rows_(rows), repeats_(repeats), texels_(std::move(texels)) {}

    /// OpenGL's name for it.
    [[nodiscard]] unsigned name() const;
    /// How many samples a texture that is seen at a slant may take, for those not yet used.
    static void set_anisotropy(float samples);

private:
    int columns_ = 1;
    int rows_ = 1;
    bool repeats_ = false;
    mutable std::vector<std::uint8_t> texels_{255, 255, 255, 255};
    mutable std::shared_ptr<unsigned> name_;
};

/// In the order of drawing.
enum class Coat : std::uint8_t {
    ground,
    marking, ///< lies on the ground, however coarse that is at its distance
    rut,     ///< likewise, and may dip below it
    solid,
    cutout, ///< what its texture's alpha leaves of it
    foliage,
    overlay, ///< in front of everything
};

enum class SeenFrom : std::uint8_t { anywhere, outside, seat };

struct Item {
    const Mesh* mesh = nullptr;
    Coat coat = Coat::solid;
    Placement placement;
    const Texture* texture = nullptr;
    unsigned texture_name = 0; ///< in its place, for one that is made elsewhere
    SeenFrom seen = SeenFrom::anywhere;
    bool braking = false;
    bool reversing = false;
};

using Items = std::vector<Item>;

} // namespace driveloop
