#include "tools/view/draw/mesh.h"

#include <epoxy/gl.h>

namespace driveloop {
namespace {

float& anisotropy() {
    static float samples = 1;
    return samples;
}

std::array<float, 3> singles(const Vec3& vector) {
    return {single(vector.x), single(vector.y), single(vector.z)};
}

void describe_attribute(GLuint index, GLint size, GLenum type, std::size_t offset) {
    glEnableVertexAttribArray(index);
    // NOLINTNEXTLINE(performance-no-int-to-ptr): OpenGL takes the offset as a pointer
    glVertexAttribPointer(index, size, type, GL_TRUE, sizeof(Vertex), reinterpret_cast<const void*>(offset));
}

} // namespace

struct Mesh::Buffers {
    explicit Buffers(const Mesh& mesh) {
        glGenVertexArrays(1, &array);
        glBindVertexArray(array);
        glGenBuffers(2, names.data());
        glBindBuffer(GL_ARRAY_BUFFER, names[0]);
        glBufferData(GL_ARRAY_BUFFER, std::ssize(std::as_bytes(std::span(mesh.vertices_))),
                     mesh.vertices_.data(), GL_STATIC_DRAW);
        glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, names[1]);
        glBufferData(GL_ELEMENT_ARRAY_BUFFER, std::ssize(std::as_bytes(std::span(mesh.indices_))),
                     mesh.indices_.data(), GL_STATIC_DRAW);
        describe_attribute(0, 3, GL_FLOAT, offsetof(Vertex, place));
        describe_attribute(1, 3, GL_FLOAT, offsetof(Vertex, normal));
        describe_attribute(2, 2, GL_FLOAT, offsetof(Vertex, texel));
        describe_attribute(3, 4, GL_UNSIGNED_BYTE, offsetof(Vertex, colour));
        describe_attribute(4, 1, GL_FLOAT, offsetof(Vertex, sheen));
    }
    Buffers(const Buffers&) = delete;
    Buffers& operator=(const Buffers&) = delete;
    ~Buffers() {
        glDeleteBuffers(2, names.data());
        glDeleteVertexArrays(1, &array);
    }

    GLuint array = 0;
    std::array<GLuint, 2> names{};
};

std::uint32_t Mesh::add(const Vec3& place, const Vec3& normal, const Finish& finish, PlanPoint texel) {
    buffers_.reset();
    bounds_.include(place);
    const auto [red, green, blue] = finish.colour;
    vertices_.push_back({singles(place - origin_),
                         singles(normal),
                         {single(texel.x), single(texel.y)},
                         {red, green, blue, finish.alpha},
                         static_cast<float>(finish.sheen)});
    return static_cast<std::uint32_t>(vertices_.size() - 1);
}

void Mesh::add(const Panels& panels, const Placement& placement) {
    for (const Facet& panel : panels) {
        const auto first = static_cast<std::uint32_t>(vertices_.size());
        for (const Facet::Point& point : panel.points) {
            const std::uint32_t last =
                add(placement * point.place, placement.rotation * point.normal, panel.finish);
            if (last >= first + 2) {
                indices_.insert(indices_.end(), {first, last - 1, last});
            }
        }
    }
}

void Mesh::join(std::uint32_t a, std::uint32_t b, std::uint32_t c, std::uint32_t d) {
    indices_.insert(indices_.end(), {a, b, c, a, c, d});
}

void Mesh::add_picture(const Vec3& corner, const Vec3& right, const Vec3& up, const PlanBox& texels,
                       const Finish& finish) {
    const Vec3 normal = normalised(cross(right, up));
    const std::uint32_t first = add(corner, normal, finish, texels.low);
    add(corner + right, normal, finish, {texels.high.x, texels.low.y});
    add(corner + right + up, normal, finish, texels.high);
    add(corner + up, normal, finish, {texels.low.x, texels.high.y});
    join(first, first + 1, first + 2, first + 3);
}

void Mesh::draw() const {
    if (!buffers_) {
        buffers_ = std::make_shared<Buffers>(*this);
    }
    glBindVertexArray(buffers_->array);
    glDrawElements(GL_TRIANGLES, static_cast<GLsizei>(indices_.size()), GL_UNSIGNED_INT, nullptr);
}

Mesh& Plots::at(const Vec3& place) {
    constexpr double side = 128; // m
    return meshes_.try_emplace({std::floor(place.x / side), std::floor(place.y / side)}, place).first->second;
}

unsigned Texture::name() const {
    if (name_) {
        return *name_;
    }
    name_ = std::shared_ptr<GLuint>(new GLuint(), [](const GLuint* name) {
        glDeleteTextures(1, name);
        delete name;
    });
    glGenTextures(1, name_.get());
    glBindTexture(GL_TEXTURE_2D, *name_);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, columns_, rows_, 0, GL_RGBA, GL_UNSIGNED_BYTE, texels_.data());
    glGenerateMipmap(GL_TEXTURE_2D);
    // A tile of the ground is made for its distance, and needs no smaller copies.
    const bool tile = !repeats_ && columns_ == rows_;
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, tile ? GL_LINEAR : GL_LINEAR_MIPMAP_LINEAR);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, repeats_ ? GL_REPEAT : GL_CLAMP_TO_EDGE);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, repeats_ ? GL_REPEAT : GL_CLAMP_TO_EDGE);
    if (repeats_ && anisotropy() > 1) {
        glTexParameterf(GL_TEXTURE_2D, GL_TEXTURE_MAX_ANISOTROPY_EXT, anisotropy());
    } else if (repeats_) { // without it, the ground would be a blur a few metres ahead
        glTexParameterf(GL_TEXTURE_2D, GL_TEXTURE_LOD_BIAS, -1.25F);
    }
    texels_ = std::vector<std::uint8_t>();
    return *name_;
}

void Texture::set_anisotropy(float samples) {
    anisotropy() = epoxy_has_gl_extension("GL_EXT_texture_filter_anisotropic") ? samples : 1;
}

} // namespace driveloop
