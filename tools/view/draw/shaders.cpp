#include "tools/view/draw/shaders.h"

#include <epoxy/gl.h>

#include <array>
#include <stdexcept>
#include <string>

// Places are in m from the camera, along the world's axes. Light is linear until develop().
namespace driveloop {
namespace {

constexpr const char* common = R"(#version 330 core
layout(std140) uniform Pass {
    mat4 projection;
    mat4 to_shadow;
    mat4 rays;        // from the screen to a direction
    vec4 sun;         // towards it; w is the clouds' share of the sky
    vec4 sunlight;    // w is 1 while the lamps are on
    vec4 skylight;    // w is how wet the ground is
    vec4 zenith;
    vec4 haze;        // w is the extinction, per m
    vec4 whereabouts; // the camera's place, less whole periods of every pattern; w is the time
    vec4 lamp;        // w is half the headlamps' spacing
    vec4 beam;        // w is 1 for snow
};
)";

constexpr const char* mesh_vertices = R"(
layout(location = 0) in vec3 own_place;
layout(location = 1) in vec3 own_normal;
layout(location = 2) in vec2 own_texel;
layout(location = 3) in vec4 own_colour;
layout(location = 4) in float own_sheen;
uniform mat4 placement;
uniform vec4 traits; // braking, reversing, the share of its distance at which it is tested for depth, foliage
out vec3 place, normal;
out vec2 texel;
out vec4 colour;
flat out int sheen;
void main() {
    place = (placement * vec4(own_place, 1)).xyz;
    normal = normalize(mat3(placement) * own_normal);
    texel = own_texel;
    colour = own_colour;
    sheen = int(own_sheen);
    gl_Position = projection * vec4(place * traits.z, 1);
})";

constexpr const char* lighting = R"(
uniform sampler2D picture, noise;
uniform sampler2DShadow shadows;
uniform vec4 traits;
out vec4 result;
vec3 linear(vec3 c) { return c * c; }
vec3 develop(vec3 light) { return sqrt(light * (1.0 + 0.3 * light) / (1.0 + 0.42 * light)); }
vec3 sky_towards(vec3 way) {
    float low = 1.0 - clamp(way.z, 0.0, 1.0);
    return mix(zenith.rgb, haze.rgb, low * low * low * low);
}
vec3 through_air(vec3 light, vec3 place) { return mix(haze.rgb, light, exp(-haze.w * length(place))); }
float sunlit(vec3 place, vec3 normal) {
    vec3 at = (to_shadow * vec4(place + 0.08 * normal, 1)).xyz;
    float edge = smoothstep(0.85, 1.0, max(abs(at.x), abs(at.y)));
    return mix(textureLod(shadows, 0.5 * at + vec3(0.5, 0.5, 0.4999), 0.0), 1.0, edge);
}
// Dipped beams: wide, cut off just below the horizontal, and strongest there.
float headlamps(vec3 place, vec3 normal) {
    vec3 way = place - lamp.xyz;
    float ahead = dot(way, beam.xyz);
    float aside = length(cross(way, beam.xyz).z) / (max(ahead, 0.0) * 0.42 + lamp.w);
    float above = (way.z - ahead * beam.z) / max(ahead, 0.1);
    float spread = exp(-aside * aside) * smoothstep(0.5, 5.0, ahead) * (1.0 - 0.9 * smoothstep(-0.01, 0.05, above));
    return spread * (0.5 + max(-dot(normal, beam.xyz), 0.0)) * 3.2 / (1.0 + dot(way, way) / 700.0);
}
vec3 light_on(vec3 place, vec3 normal, float sunny) {
    vec3 light = sunlight.rgb * max(dot(normal, sun.xyz), 0.0) * sunny +
                 skylight.rgb * (0.72 + 0.28 * normal.z) * (0.8 + 0.2 * sunny);
    return sunlight.w > 0.0 ? light + vec3(1.0, 0.95, 0.82) * headlamps(place, normal) : light;
}
)";

constexpr const char* mesh_inputs = R"(
in vec3 place, normal;
in vec2 texel;
in vec4 colour;
flat in int sheen;
)";

// The alpha of the ground's colour is its grain: 0 an open apron, 0.2 paved, 0.6 loose and 1 grass.
constexpr const char* ground = R"(
void main() {
    vec4 surface = texture(picture, texel) * colour;
    vec2 at = place.xy + whereabouts.xy;
    float grit = texture(noise, at / 2.0).r - 0.5;
    float blotch = texture(noise, at / 16.0).g - 0.5;
    float field = texture(noise, at / 256.0).g - 0.5;
    float rough = smoothstep(0.2, 0.6, surface.a);
    float green = smoothstep(0.7, 1.0, surface.a);
    vec3 albedo = linear(surface.rgb) * (1.0 + grit * (0.45 + 0.45 * rough) + blotch * (0.26 + 0.4 * rough) +
                                         field * (0.3 + 0.12 * green));
    albedo *= 1.0 + green * (field + 0.5 * blotch) * vec3(0.6, 0.1, 0.15);
    albedo = mix(albedo, vec3(0.7), beam.w * green * smoothstep(-0.35, 0.1, blotch + grit)); // snow settles
    vec2 blur = fwidth(at) + 0.05;
    vec2 joint = clamp(1.0 - abs(fract(at / 8.0) - 0.5) * 8.0 / blur, 0.0, 1.0) * 0.05 / blur;
    albedo *= 1.0 - 0.55 * max(joint.x, joint.y) * (1.0 - smoothstep(0.02, 0.1, surface.a));
    vec3 n = normalize(normal);
    albedo = mix(albedo, vec3(0.2, 0.16, 0.11) * (1.0 + grit + blotch), rough * smoothstep(0.82, 0.65, n.z));
    vec3 light = albedo * (1.0 - 0.35 * skylight.w) * light_on(place, n, sunlit(place, n));
    float graze = 1.0 - abs(dot(n, normalize(place)));
    graze *= graze * graze;
    light = mix(light, haze.rgb, graze * graze * (1.0 - rough) * (0.04 + skylight.w * (0.3 + 0.5 * blotch)));
    result = vec4(develop(through_air(light, place)), 1);
})";

// A texel's x is the distance along a rut in treads, and its y how strongly they show.
constexpr const char* decal = R"(
void main() {
    vec3 n = normalize(normal);
    vec2 at = place.xy + whereabouts.xy;
    float grit = texture(noise, at / 2.0).r - 0.5;
    float tread = texel.y * sin(6.2832 * texel.x) * clamp(1.0 - 2.0 * fwidth(texel.x), 0.0, 1.0);
    vec3 light = linear(colour.rgb) * (1.0 + 0.5 * grit + 0.4 * tread) * light_on(place, n, sunlit(place, n));
    result = vec4(develop(through_air(light, place)), colour.a);
})";

constexpr const char* solid = R"(
const int matt = 0, glass = 2, metal = 3, trim = 4, head_lamp = 5, tail_lamp = 6, reverse_lamp = 7, unlit = 8;
void main() {
    vec3 n = normalize(gl_FrontFacing ? normal : -normal);
    vec3 albedo = linear(colour.rgb);
    if (sheen == trim || !gl_FrontFacing) {
        vec3 lining = sheen == trim ? albedo : vec3(0.15, 0.15, 0.155);
        vec3 light = (skylight.rgb + 0.3 * sunlight.rgb) * (0.62 + 0.3 * n.z + 0.2 * dot(n, sun.xyz));
        result = vec4(develop(lining * (dot(light, vec3(0.33)) + 0.04)), 1);
        return;
    }
    float sunny = sunlit(place, n);
    vec3 light = albedo * light_on(place, n, sunny);
    if (sheen != matt) {
        vec3 way = normalize(place);
        vec3 bounce = reflect(way, n);
        float graze = 1.0 - abs(dot(way, n));
        float share = (sheen == metal ? 0.45 : sheen == glass ? 0.1 : 0.03) + 0.35 * graze * graze * graze * graze;
        vec3 seen = mix(0.22 * haze.rgb, sky_towards(bounce), smoothstep(-0.2, 0.1, bounce.z));
        light = mix(light, seen, share) + 0.5 * sunlight.rgb * sunny * pow(max(dot(bounce, sun.xyz), 0.0), 70.0);
    }
    light += albedo * (sheen == head_lamp ? 0.15 + 2.0 * sunlight.w
                       : sheen == tail_lamp ? 4.0 * traits.x + 0.9 * sunlight.w
                       : sheen == reverse_lamp ? 3.0 * traits.y : 0.0);
    result = vec4(sheen == unlit ? colour.rgb * (0.85 + 0.15 * n.z) : develop(through_air(light, place)), 1);
})";

constexpr const char* cutout = R"(
void main() {
    vec4 seen = texture(picture, texel) * colour;
    if (sheen == 8) {
        result = vec4(seen.rgb, 1);
        return;
    }
    vec3 n = normalize(normal);
    // A tree is crossed pictures, and one that is seen edge on would show as a line.
    float facing = mix(1.0, smoothstep(0.12, 0.4, abs(dot(n, normalize(place)))), traits.w);
    if (seen.a * facing < 0.4) {
        discard;
    }
    n = traits.w > 0.0 ? normalize(vec3(0, 0, 1) - 0.6 * normalize(place)) : n;
    result = vec4(develop(through_air(linear(seen.rgb) * light_on(place, n, 0.85), place)), 1);
})";

constexpr const char* shadow = "void main() {}";
constexpr const char* shadow_cutout = "void main() { if (texture(picture, texel).a < 0.5) { discard; } }";

constexpr const char* sky_vertices = R"(
out vec3 ray;
void main() {
    gl_Position = vec4(gl_VertexID == 1 ? 3 : -1, gl_VertexID == 2 ? 3 : -1, 1, 1);
    ray = (rays * vec4(gl_Position.xy, 0, 1)).xyz;
})";

constexpr const char* sky = R"(
in vec3 ray;
void main() {
    vec3 way = normalize(ray);
    float near_sun = max(dot(way, sun.xyz), 0.0);
    vec3 light = sky_towards(way) + sunlight.rgb * (0.12 * pow(near_sun, 24.0) + 6.0 * smoothstep(0.9997, 0.9999, near_sun));
    vec2 aloft = way.xy / (max(way.z, 0.0) + 0.14) * 0.11 + 0.0004 * whereabouts.w;
    float depth = textureLod(noise, aloft, 0.0).b - mix(0.7, 0.1, sun.w);
    vec3 cloud = haze.rgb * mix(1.3, 0.78, smoothstep(0.03, 0.45, depth)) + 0.08 * sunlight.rgb * (1.0 - sun.w);
    light = mix(light, cloud, smoothstep(0.0, 0.14, depth) * smoothstep(0.0, 0.12, way.z));
    light = mix(haze.rgb, light, exp(-haze.w * 90.0 / max(way.z, 0.02)));
    // Two ranges of hills stand beyond all that is modelled.
    vec3 skyline = textureLod(noise, 0.3 * normalize(way.xy + 1e-6), 0.0).rgb;
    vec3 land = vec3(0.05, 0.085, 0.05) * (skylight.rgb + 0.5 * sunlight.rgb);
    light = mix(light, mix(haze.rgb, land, exp(-haze.w * 4600.0)), smoothstep(0.001, 0.0, way.z - 0.11 * skyline.b + 0.022));
    light = mix(light, mix(haze.rgb, land, exp(-haze.w * 2600.0)),
                smoothstep(0.001, 0.0, way.z - 0.012 * skyline.g - 0.014 * (1.0 - skyline.b) + 0.003));
    result = vec4(develop(light), 1);
})";

// Each drop is two triangles, and falls through a box that repeats all over the world.
constexpr const char* drop_vertices = R"(
out vec2 corner;
out float strength;
void main() {
    const float box = 32.0;
    corner = vec2[](vec2(-1, -1), vec2(1, -1), vec2(1, 1), vec2(-1, -1), vec2(1, 1), vec2(-1, 1))[gl_VertexID % 6];
    float drop = float(gl_VertexID / 6);
    vec3 seed = fract(drop * vec3(0.8191725, 0.6710436, 0.5497005) + 0.1 * sin(drop * vec3(1.7, 2.3, 3.1)));
    vec3 fall = mix(vec3(0.75, 0.5, -7), vec3(0.5, 0.25, -1), beam.w);
    vec3 place = (fract(seed + (fall * whereabouts.w - whereabouts.xyz) / box) - 0.5) * box;
    vec3 along = normalize(fall);
    strength = smoothstep(2.5, 4.0, length(place)) * mix(0.3, 0.9, beam.w);
    place += corner.x * mix(0.008, 0.025, beam.w) * normalize(cross(along, place)) + corner.y * mix(0.22, 0.025, beam.w) * along;
    gl_Position = projection * vec4(place, 1);
})";

constexpr const char* drop = R"(
in vec2 corner;
in float strength;
void main() { result = vec4(develop(1.6 * haze.rgb + 0.05), strength * clamp(1.3 - dot(corner, corner), 0.0, 1.0)); })";

void attach(GLuint program, GLenum stage, const std::string& source) {
    const GLuint shader = glCreateShader(stage);
    const char* text = source.c_str();
    glShaderSource(shader, 1, &text, nullptr);
    glCompileShader(shader);
    glAttachShader(program, shader);
    GLint compiled = 0;
    glGetShaderiv(shader, GL_COMPILE_STATUS, &compiled);
    std::array<char, 1024> log{};
    glGetShaderInfoLog(shader, log.size(), nullptr, log.data());
    glDeleteShader(shader);
    if (compiled == 0) {
        throw std::runtime_error(std::string("the graphics driver refuses a shader: ") + log.data());
    }
}

} // namespace

unsigned build_shader(Shader shader) {
    constexpr std::array fragments{ground, decal, solid, cutout, shadow, shadow_cutout, sky, drop};
    const bool meshes = shader < Shader::sky;
    const GLuint program = glCreateProgram();
    attach(program, GL_VERTEX_SHADER,
           std::string(common) + (meshes                  ? mesh_vertices
                                  : shader == Shader::sky ? sky_vertices
                                                          : drop_vertices));
    attach(program, GL_FRAGMENT_SHADER,
           std::string(common) + lighting + (meshes ? mesh_inputs : "") +
               fragments.at(static_cast<std::size_t>(shader)));
    glLinkProgram(program);
    GLint linked = 0;
    glGetProgramiv(program, GL_LINK_STATUS, &linked);
    if (linked == 0) {
        throw std::runtime_error("the graphics driver cannot link a shader");
    }
    glUseProgram(program);
    glUniformBlockBinding(program, glGetUniformBlockIndex(program, "Pass"), 0);
    glUniform1i(glGetUniformLocation(program, "noise"), 1);
    glUniform1i(glGetUniformLocation(program, "shadows"), 2);
    return program;
}

} // namespace driveloop
