#pragma once

#include "tools/view/draw/mesh.h"
#include "tools/view/draw/shaders.h"

namespace driveloop {

struct Camera {
    Placement placement; ///< it looks along its x, with z up
    /// Tangents of half the field of view.
    double half_width = 1;
    double half_height = 1;
    bool in_seat = false;
    double range = 6000; ///< m beyond which nothing but ground is drawn
};

/// What lights one picture.
struct Daylight {
    WeatherLook weather;
    double time = 0;     ///< s
    Placement headlamps; ///< midway between them
    Vec3 focus;          ///< the middle of the area that has shadows
};

struct DrawCounts {
    std::size_t calls = 0;
    std::size_t triangles = 0;
};

/// Something to draw in, which can then be used as a texture.
class Canvas {
public:
    Canvas(int width, int height, int samples);
    Canvas(const Canvas&) = delete;
    Canvas& operator=(const Canvas&) = delete;
    ~Canvas();

    void begin() const;
    /// Leaves the picture in texture().
    void end() const;
    /// Leaves it in the window instead.
    void show() const;

    [[nodiscard]] unsigned texture() const noexcept { return texture_; }
    [[nodiscard]] int width() const noexcept { return width_; }
    [[nodiscard]] int height() const noexcept { return height_; }

private:
    void copy_to(unsigned frame) const;

    int width_;
    int height_;
    std::array<unsigned, 2> frames_{};  ///< the one that is drawn in, and the texture's
    std::array<unsigned, 2> buffers_{}; ///< colour and depth
    unsigned texture_ = 0;
};

/// Draws items with OpenGL 3.3. What it makes there lasts as long as the context.
class Renderer {
public:
    /// Throws std::runtime_error.
    explicit Renderer(int shadow_texels);

    /// Begins a frame: lights it, and casts the items' shadows.
    void light(const Daylight& daylight, const Items& items);
    /// Into the canvas or window that is current.
    void draw(const Camera& camera, const Items& items);

    /// Since light().
    [[nodiscard]] DrawCounts& counts() noexcept { return counts_; }

private:
    struct Program {
        unsigned name = 0;
        int placement = 0;
        int traits = 0;
    };

    const Program& use(Shader shader) const;
    void set_pass(const Camera* camera) const;
    void draw_item(const Program& program, const Item& item, const Vec3& eye);
    void draw_coat(Coat coat, const Camera& camera, const Items& items);
    void draw_unmeshed(Shader shader, int triangles);

    std::array<Program, static_cast<std::size_t>(Shader::count)> programs_;
    Texture noise_;
    Texture white_;
    int shadow_texels_;
    unsigned shadow_frame_ = 0;
    unsigned shadow_map_ = 0;
    unsigned pass_buffer_ = 0;
    unsigned no_vertices_ = 0;
    Daylight daylight_;
    Placement sun_; ///< at the focus, with x along its rays
    DrawCounts counts_;
};

} // namespace driveloop
