#include "tools/view/screen/window.h"

#include "io/terrain/png_image.h"
#include "tools/view/screen/pen.h"
#include "tools/view_host/window_process.h"

#include <epoxy/gl.h>

#include <SDL.h>
#include <backends/imgui_impl_opengl3.h>
#include <backends/imgui_impl_sdl.h>

#include <filesystem>

namespace driveloop {
namespace {

int tell_imgui(void* /*data*/, SDL_Event* event) {
    if (event->type == SDL_MOUSEBUTTONDOWN) { // a click may be over before the next picture
        ImGui_ImplSDL2_ProcessEvent(event);
    }
    return 0;
}

void load_fonts(int height) {
    // Latin, Greek, Cyrillic, punctuation and arrows.
    static constexpr std::array<ImWchar, 9> letters{0x20,   0x17F,  0x391,  0x45F, 0x2010,
                                                    0x2026, 0x2190, 0x2212, 0};
    ImFontAtlas& atlas = *ImGui::GetIO().Fonts;
    atlas.TexGlyphPadding = 3;
    ImFontConfig config;
    config.OversampleH = 1;
    const float scale = std::clamp(static_cast<float>(height) / 720, 1.0F, 2.0F);
    for (const auto& [name, size] :
         {std::pair{"DejaVuSans.ttf", 20 * scale}, {"DejaVuSans-Bold.ttf", 56.0F}}) {
        const std::string path = std::string("/usr/share/fonts/truetype/dejavu/") + name;
        std::error_code error;
        std::filesystem::exists(path, error)
            ? atlas.AddFontFromFileTTF(path.c_str(), size, &config, letters.data())
            : atlas.AddFontDefault();
    }
    ImGui_ImplOpenGL3_CreateDeviceObjects();
    glBindTexture(GL_TEXTURE_2D, Window::lettering().texture);
    glGenerateMipmap(GL_TEXTURE_2D);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_LINEAR);
    glTexParameterf(GL_TEXTURE_2D, GL_TEXTURE_LOD_BIAS, -0.6F);
}

void write_in_world(Mesh& mesh, const std::string& text, const Vec3& centre, const Vec3& right,
                    const Vec3& up, const Srgb& colour) {
    // The font lays the letters out as rectangles of four vertices, which are then moved into the world.
    ImDrawList letters(ImGui::GetDrawListSharedData());
    letters._ResetForNewFrame();
    letters.PushTextureID(ImGui::GetIO().Fonts->TexID);
    letters.PushClipRect({-1e5, -1e5}, {1e5, 1e5});
    const ImFont* font = font_of(Face::bold);
    letters.AddText(font, font->FontSize, {}, IM_COL32_WHITE, text.c_str());
    const ImVec2 size = font->CalcTextSizeA(font->FontSize, FLT_MAX, 0, text.c_str());
    const double across = std::min(2 * norm(right) / size.x, 2 * norm(up) / size.y);
    const double along = std::min(2 * norm(up) / size.y, (up.z > 0.9 * norm(up) ? 1.2 : 3) * across);
    const Vec3 x = across * normalised(right);
    const Vec3 y = along * normalised(up);
    for (int i = 0; i + 3 < letters.VtxBuffer.Size; i += 4) {
        const ImDrawVert& top = letters.VtxBuffer[i];
        const ImDrawVert& foot = letters.VtxBuffer[i + 2];
        mesh.add_picture(centre + (top.pos.x - size.x / 2) * x + (size.y / 2 - foot.pos.y) * y,
                         (foot.pos.x - top.pos.x) * x, (foot.pos.y - top.pos.y) * y,
                         {{top.uv.x, foot.uv.y}, {foot.uv.x, top.uv.y}}, {colour});
    }
}

} // namespace

void Window::open(const WindowSettings& settings) {
    SDL_SetHint(SDL_HINT_NO_SIGNAL_HANDLERS, "1");
    SDL_SetHint(SDL_HINT_JOYSTICK_HIDAPI, "0"); // it would take a wheel away from the simulator
    SDL_SetHint(SDL_HINT_VIDEO_MINIMIZE_ON_FOCUS_LOSS, "0");
    if (!has_display() && SDL_getenv("SDL_VIDEODRIVER") == nullptr) {
        if (!settings.unwatched) {
            throw NoDisplay("there is no display: neither DISPLAY nor WAYLAND_DISPLAY is set");
        }
        SDL_SetHint(SDL_HINT_VIDEODRIVER, "offscreen");
    } else {
        SDL_SetHint(SDL_HINT_VIDEODRIVER,
                    "x11,wayland"); // left alone, SDL would fall back on drawing to nothing
    }
    if (SDL_Init(SDL_INIT_VIDEO) != 0) {
        throw NoDisplay(std::string("there is no display that answers: ") + SDL_GetError());
    }
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_MAJOR_VERSION, 3);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_MINOR_VERSION, 3);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_PROFILE_MASK, SDL_GL_CONTEXT_PROFILE_CORE);
    for (const SDL_GLattr colour : {SDL_GL_RED_SIZE, SDL_GL_GREEN_SIZE, SDL_GL_BLUE_SIZE}) {
        SDL_GL_SetAttribute(colour, 8);
    }
    SDL_GL_SetAttribute(SDL_GL_DEPTH_SIZE, 0);
    const auto place =
        static_cast<int>(SDL_WINDOWPOS_CENTERED_DISPLAY(static_cast<unsigned>(settings.screen)));
    window_ = SDL_CreateWindow("Driveloop", place, place, settings.width, settings.height,
                               SDL_WINDOW_OPENGL | SDL_WINDOW_RESIZABLE |
                                   (settings.fullscreen ? SDL_WINDOW_FULLSCREEN_DESKTOP : 0));
    context_ = window_ != nullptr ? SDL_GL_CreateContext(window_) : nullptr;
    if (context_ == nullptr) {
        throw NoDisplay(std::string("there is no OpenGL 3.3: ") + SDL_GetError());
    }
    SDL_GL_SetSwapInterval(settings.unwatched ? 0 : 1);
}

Window::Window(const WindowSettings& settings) {
    try {
        open(settings);
    } catch (const NoDisplay&) {
        SDL_Quit();
        throw;
    }
    ImGui::CreateContext();
    ImGui::GetIO().IniFilename = nullptr;
    ImGui_ImplSDL2_InitForOpenGL(window_, context_);
    SDL_AddEventWatch(tell_imgui, nullptr);
    ImGui_ImplOpenGL3_Init("#version 330 core");
    load_fonts(size().second);
}

Window::~Window() {
    SDL_DelEventWatch(tell_imgui, nullptr);
    ImGui_ImplOpenGL3_Shutdown();
    ImGui_ImplSDL2_Shutdown();
    ImGui::DestroyContext();
    SDL_GL_DeleteContext(context_);
    SDL_DestroyWindow(window_);
    SDL_Quit();
}

void Window::begin() {
    ImGui_ImplOpenGL3_NewFrame();
    ImGui_ImplSDL2_NewFrame();
    ImGui::NewFrame();
}

std::pair<std::size_t, std::size_t> Window::finish() const {
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
    glViewport(0, 0, size().first, size().second);
    ImGui::Render();
    ImDrawData* data = ImGui::GetDrawData();
    ImGui_ImplOpenGL3_RenderDrawData(data);
    int calls = 0;
    for (const ImDrawList* list : std::span(data->CmdLists, static_cast<std::size_t>(data->CmdListsCount))) {
        calls += list->CmdBuffer.Size;
    }
    return {calls, data->TotalIdxCount / 3};
}

std::string Window::photograph() const {
    const auto [width, height] = size();
    const std::size_t row = 3 * static_cast<std::size_t>(width);
    const auto rows = static_cast<std::size_t>(height);
    std::vector<std::uint8_t> pixels(row * rows);
    glPixelStorei(GL_PACK_ALIGNMENT, 1);
    glReadPixels(0, 0, width, height, GL_RGB, GL_UNSIGNED_BYTE, pixels.data());
    for (std::size_t top = 0; top < rows / 2; ++top) { // OpenGL's rows begin at the bottom
        std::swap_ranges(&pixels[top * row], &pixels[(top + 1) * row], &pixels[(rows - 1 - top) * row]);
    }
    return encode_png(static_cast<std::size_t>(width), rows, pixels);
}

void Window::present() const {
    SDL_GL_SwapWindow(window_);
    glFinish(); // frames that wait in the driver would show the driver's steering late
}

void Window::set_title(const std::string& title) const {
    SDL_SetWindowTitle(window_, title.c_str());
}

void Window::toggle_fullscreen() const {
    const bool full = (SDL_GetWindowFlags(window_) & SDL_WINDOW_FULLSCREEN) != 0;
    SDL_SetWindowFullscreen(window_, full ? 0 : SDL_WINDOW_FULLSCREEN_DESKTOP);
}

std::pair<int, int> Window::size() const {
    int width = 0;
    int height = 0;
    SDL_GL_GetDrawableSize(window_, &width, &height);
    return {std::max(width, 1), std::max(height, 1)};
}

std::string Window::renderer_name() {
    return reinterpret_cast<const char*>(glGetString(GL_RENDERER));
}

bool Window::renders_in_software() {
    return renderer_name().starts_with("llvmpipe") || renderer_name().starts_with("softpipe");
}

Lettering Window::lettering() {
    return {write_in_world,
            static_cast<unsigned>(reinterpret_cast<std::uintptr_t>(ImGui::GetIO().Fonts->TexID))};
}

} // namespace driveloop
