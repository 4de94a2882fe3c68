#include "tools/view/draw/renderer.h"

#include "tools/view/draw/patterns.h"

#include <epoxy/gl.h>

namespace driveloop {
namespace {

constexpr double shadow_reach = 48;     ///< m each way from the focus
constexpr double shadow_depth = 400;    ///< m each way along the rays
constexpr double pattern_period = 1024; ///< m, and s
constexpr double farthest = 12000;      ///< m

using Four = std::array<float, 4>;
using Matrix = std::array<Four, 4>; ///< by columns

Four four(const Vec3& vector, double last = 0) {
    return {single(vector.x), single(vector.y), single(vector.z), single(last)};
}

Matrix from_rows(const Matrix& rows) {
    Matrix columns{};
    for (std::size_t i = 0; i < 16; ++i) {
        columns.at(i / 4).at(i % 4) = rows.at(i % 4).at(i / 4);
    }
    return columns;
}

/// As the shaders declare it.
struct Pass {
    Matrix projection, to_shadow, rays;
    Four sun, sunlight, skylight, zenith, haze, whereabouts, lamp, beam;
};

/// Linear red, green and blue.
struct Sky {
    Vec3 towards_sun, sunlight, skylight, zenith, haze;
};

Sky sky_of(const WeatherLook& weather) {
    constexpr std::array<Sky, 3> clear{{
        {{-0.42, -0.52, 0.74}, {1.25, 1.16, 1.0}, {0.5, 0.56, 0.68}, {0.13, 0.3, 0.72}, {0.62, 0.73, 0.88}},
        {{0.75, 0.62, 0.17}, {1.3, 0.66, 0.3}, {0.2, 0.2, 0.28}, {0.05, 0.09, 0.24}, {0.52, 0.35, 0.28}},
        {{0.5, -0.5, 0.6},
         {0.012, 0.015, 0.026},
         {0.014, 0.018, 0.032},
         {0.001, 0.002, 0.007},
         {0.006, 0.009, 0.018}},
    }};
    const Sky& sky = clear.at(static_cast<std::size_t>(weather.light));
    const double dull =
        std::max(smooth_step((weather.cloud - 0.5) / 0.5), smooth_step(1.2 - weather.visibility / 800));
    const auto greyed = [&](const Vec3& colour, double gain) {
        const double grey = gain * (colour.x + colour.y + colour.z) / 3;
        return (1 - dull) * colour + dull * grey * Vec3{0.97, 1, 1.05};
    };
    return {normalised(sky.towards_sun), (1 - 0.85 * dull) * sky.sunlight, greyed(sky.skylight, 1.45),
            greyed(sky.zenith, 1.1), greyed(sky.haze, 0.76)};
}

/// Where an item is, and the radius of a ball round it.
std::pair<Vec3, double> ball_of(const Item& item) {
    const Mat3& axes = item.placement.rotation;
    const Bounds& bounds = item.mesh->bounds();
    return {item.placement * bounds.middle(),
            std::max({norm(axes.x), norm(axes.y), norm(axes.z)}) * norm(bounds.size()) / 2};
}

bool is_in_sight(const Item& item, const Camera& camera) {
    const auto [centre, radius] = ball_of(item);
    const Vec3 at = transposed_times(camera.placement.rotation, centre - camera.placement.position);
    const auto within = [&, ball = radius](double offset, double half) {
        return std::abs(offset) - half * at.x < ball * std::hypot(1, half);
    };
    constexpr double smallest = 6e-4; // rad
    return item.seen != (camera.in_seat ? SeenFrom::outside : SeenFrom::seat) && radius > smallest * at.x &&
           (item.coat == Coat::ground || at.x - radius < camera.range) && within(at.y, camera.half_width) &&
           within(at.z, camera.half_height);
}

void enable(GLenum feature, bool on) {
    on ? glEnable(feature) : glDisable(feature);
}

} // namespace

Canvas::Canvas(int width, int height, int samples) : width_(width), height_(height) {
    GLint most = 0;
    glGetIntegerv(GL_MAX_SAMPLES, &most);
    glGenFramebuffers(2, frames_.data());
    glGenRenderbuffers(2, buffers_.data());
    glBindFramebuffer(GL_FRAMEBUFFER, frames_[0]);
    for (const bool depth : {false, true}) {
        const GLuint buffer = buffers_.at(depth ? 1 : 0);
        glBindRenderbuffer(GL_RENDERBUFFER, buffer);
        glRenderbufferStorageMultisample(GL_RENDERBUFFER, std::min(samples, most),
                                         depth ? GL_DEPTH_COMPONENT24 : GL_RGBA8, width, height);
        glFramebufferRenderbuffer(GL_FRAMEBUFFER, depth ? GL_DEPTH_ATTACHMENT : GL_COLOR_ATTACHMENT0,
                                  GL_RENDERBUFFER, buffer);
    }
    glGenTextures(1, &texture_);
    glBindTexture(GL_TEXTURE_2D, texture_);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, width, height, 0, GL_RGBA, GL_UNSIGNED_BYTE, nullptr);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
    glBindFramebuffer(GL_FRAMEBUFFER, frames_[1]);
    glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, texture_, 0);
}

Canvas::~Canvas() {
    glDeleteFramebuffers(2, frames_.data());
    glDeleteRenderbuffers(2, buffers_.data());
    glDeleteTextures(1, &texture_);
}

void Canvas::begin() const {
    glBindFramebuffer(GL_FRAMEBUFFER, frames_[0]);
    glViewport(0, 0, width_, height_);
    glClearColor(0.04F, 0.05F, 0.06F, 1);
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
}

void Canvas::copy_to(unsigned frame) const {
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, frame);
    glBlitFramebuffer(0, 0, width_, height_, 0, 0, width_, height_, GL_COLOR_BUFFER_BIT, GL_NEAREST);
    glBindFramebuffer(GL_FRAMEBUFFER, frame);
}

void Canvas::end() const {
    copy_to(frames_[1]);
}

void Canvas::show() const {
    end(); // samples can be resolved only into the same format, which the window's need not be
    copy_to(0);
}

Renderer::Renderer(int shadow_texels) : noise_(noise_texture()), shadow_texels_(shadow_texels) {
    for (std::size_t i = 0; i < programs_.size(); ++i) {
        const unsigned name = build_shader(static_cast<Shader>(i));
        programs_.at(i) = {name, glGetUniformLocation(name, "placement"),
                           glGetUniformLocation(name, "traits")};
    }
    glGenTextures(1, &shadow_map_);
    glBindTexture(GL_TEXTURE_2D, shadow_map_);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_DEPTH_COMPONENT24, shadow_texels, shadow_texels, 0, GL_DEPTH_COMPONENT,
                 GL_FLOAT, nullptr);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_COMPARE_MODE, GL_COMPARE_REF_TO_TEXTURE);
    glGenFramebuffers(1, &shadow_frame_);
    glBindFramebuffer(GL_FRAMEBUFFER, shadow_frame_);
    glFramebufferTexture2D(GL_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, GL_TEXTURE_2D, shadow_map_, 0);
    glDrawBuffer(GL_NONE);
    glReadBuffer(GL_NONE);
    glGenBuffers(1, &pass_buffer_);
    glGenVertexArrays(1, &no_vertices_);
}

const Renderer::Program& Renderer::use(Shader shader) const {
    const Program& program = programs_.at(static_cast<std::size_t>(shader));
    glUseProgram(program.name);
    return program;
}

/// Without a camera, it is the sun's pass.
void Renderer::set_pass(const Camera* camera) const {
    const Vec3 eye = camera != nullptr ? camera->placement.position : sun_.position;
    const auto shadow_row = [&](const Vec3& axis, double reach) {
        return four((1 / reach) * axis, dot(axis, eye - sun_.position) / reach);
    };
    const WeatherLook& weather = daylight_.weather;
    const Sky sky = sky_of(weather);
    const auto wrapped = [](double value) { return std::fmod(value, pattern_period); };
    Pass pass{.to_shadow = from_rows({shadow_row(-sun_.rotation.y, shadow_reach),
                                      shadow_row(sun_.rotation.z, shadow_reach),
                                      shadow_row(sun_.rotation.x, shadow_depth), four({}, 1)}),
              .sun = four(sky.towards_sun, weather.cloud),
              .sunlight = four(sky.sunlight, as_number(weather.light == WeatherLook::Light::night)),
              .skylight = four(sky.skylight, as_number(weather.precipitation == WeatherLook::Fall::rain)),
              .zenith = four(sky.zenith),
              .haze = four(sky.haze, 3 / weather.visibility), // Koschmieder: exp(−3) is 5 %
              .whereabouts = four({wrapped(eye.x), wrapped(eye.y), wrapped(eye.z)}, wrapped(daylight_.time)),
              .lamp = four(daylight_.headlamps.position - eye, 0.9),
              .beam = four(daylight_.headlamps.rotation.x,
                           as_number(weather.precipitation == WeatherLook::Fall::snow))};
    pass.projection = pass.to_shadow;
    if (camera != nullptr) {
        const double nearest = camera->in_seat ? 0.12 : 0.3; // m
        const auto& [ahead, left, up] = camera->placement.rotation;
        pass.projection =
            from_rows({four((-1 / camera->half_width) * left), four((1 / camera->half_height) * up),
                       four((farthest + nearest) / (farthest - nearest) * ahead,
                            -2 * farthest * nearest / (farthest - nearest)),
                       four(ahead)});
        pass.rays = {four(-camera->half_width * left), four(camera->half_height * up), four({}), four(ahead)};
    }
    glBindBufferBase(GL_UNIFORM_BUFFER, 0, pass_buffer_);
    glBufferData(GL_UNIFORM_BUFFER, sizeof pass, &pass, GL_STREAM_DRAW);
}

void Renderer::draw_item(const Program& program, const Item& item, const Vec3& eye) {
    const Mat3& axes = item.placement.rotation;
    const Matrix placement{four(axes.x), four(axes.y), four(axes.z),
                           four(item.placement * item.mesh->origin() - eye, 1)};
    glUniformMatrix4fv(program.placement, 1, GL_FALSE, placement[0].data());
    const double nearer = item.coat == Coat::marking ? 0.9 : item.coat == Coat::rut ? 0.7 : 1;
    glUniform4fv(program.traits, 1,
                 four({as_number(item.braking), as_number(item.reversing), nearer},
                      as_number(item.coat == Coat::foliage))
                     .data());
    const Texture& texture = item.texture != nullptr ? *item.texture : white_;
    glBindTexture(GL_TEXTURE_2D, item.texture_name != 0 ? item.texture_name : texture.name());
    item.mesh->draw();
    ++counts_.calls;
    counts_.triangles += item.mesh->triangles();
}

void Renderer::light(const Daylight& daylight, const Items& items) {
    counts_ = {};
    daylight_ = daylight;
    const Vec3 ray = -sky_of(daylight.weather).towards_sun;
    const Vec3 left = normalised(cross(no_rotation.z, ray));
    sun_.rotation = {ray, left, cross(ray, left)};
    // It moves by whole texels, or the shadows' edges would crawl.
    const double texel = 2 * shadow_reach / shadow_texels_;
    const Vec3 focus = transposed_times(sun_.rotation, daylight.focus);
    sun_.position = sun_.rotation *
                    Vec3{focus.x, texel * std::round(focus.y / texel), texel * std::round(focus.z / texel)};

    glBindFramebuffer(GL_FRAMEBUFFER, shadow_frame_);
    glViewport(0, 0, shadow_texels_, shadow_texels_);
    glEnable(GL_DEPTH_TEST);
    glDepthFunc(GL_LEQUAL);
    glClear(GL_DEPTH_BUFFER_BIT);
    set_pass(nullptr);
    for (const Coat coat : {Coat::solid, Coat::foliage}) {
        const Program& program = use(coat == Coat::solid ? Shader::shadow : Shader::shadow_cutout);
        for (const Item& item : items) {
            if (item.coat != coat || item.seen == SeenFrom::seat || item.mesh->triangles() == 0) {
                continue;
            }
            const auto [centre, radius] = ball_of(item);
            if (norm(square_to(centre - sun_.position, ray)) < radius + 1.4 * shadow_reach) {
                draw_item(program, item, sun_.position);
            }
        }
    }
}

void Renderer::draw_coat(Coat coat, const Camera& camera, const Items& items) {
    constexpr std::array shaders{Shader::ground, Shader::decal,  Shader::decal, Shader::solid,
                                 Shader::cutout, Shader::cutout, Shader::solid};
    const Program& program = use(shaders.at(static_cast<std::size_t>(coat)));
    const bool decal = coat == Coat::marking || coat == Coat::rut;
    enable(GL_BLEND, decal);
    enable(GL_CULL_FACE, decal || coat == Coat::overlay);
    enable(GL_DEPTH_TEST, coat != Coat::overlay);
    glDepthMask(decal ? GL_FALSE : GL_TRUE);
    for (const Item& item : items) {
        if (item.coat == coat && item.mesh->triangles() > 0 && is_in_sight(item, camera)) {
            draw_item(program, item, camera.placement.position);
        }
    }
}

void Renderer::draw_unmeshed(Shader shader, int triangles) {
    use(shader);
    glBindVertexArray(no_vertices_);
    glDrawArrays(GL_TRIANGLES, 0, 3 * triangles);
    ++counts_.calls;
    counts_.triangles += static_cast<std::size_t>(triangles);
}

void Renderer::draw(const Camera& camera, const Items& items) {
    set_pass(&camera);
    glActiveTexture(GL_TEXTURE1);
    glBindTexture(GL_TEXTURE_2D, noise_.name());
    glActiveTexture(GL_TEXTURE2);
    glBindTexture(GL_TEXTURE_2D, shadow_map_);
    glActiveTexture(GL_TEXTURE0);
    glBlendFuncSeparate(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA, GL_ZERO, GL_ONE);
    for (const Coat coat :
         {Coat::ground, Coat::marking, Coat::rut, Coat::solid, Coat::cutout, Coat::foliage}) {
        draw_coat(coat, camera, items);
    }
    draw_unmeshed(Shader::sky, 1);
    if (daylight_.weather.precipitation != WeatherLook::Fall::none) {
        glEnable(GL_BLEND);
        glDepthMask(GL_FALSE);
        draw_unmeshed(Shader::precipitation, 16000);
    }
    draw_coat(Coat::overlay, camera, items);
    glDisable(GL_CULL_FACE);
}

} // namespace driveloop
