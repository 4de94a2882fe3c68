#pragma once

#include "tools/view/world/lettering.h"

#include <stdexcept>

struct ImFont;
struct SDL_Window;

namespace driveloop {

/// There is no display, or it has no OpenGL 3.3.
class NoDisplay : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

struct WindowSettings {
    int width = 1280;
    int height = 720;
    int screen = 0; ///< which of the computer's
    bool fullscreen = false;
    bool unwatched =
        false; ///< only pictures are wanted, so it may do without a display and never waits for one
};

/// A window with its OpenGL context, Dear ImGui and fonts. Make it before all that is drawn, and end it
/// after.
class Window {
public:
    /// Throws NoDisplay.
    explicit Window(const WindowSettings& settings);
    Window(const Window&) = delete;
    Window& operator=(const Window&) = delete;
    ~Window();

    /// Begins Dear ImGui's frame.
    static void begin();
    /// Draws that over whatever is in the window, and gives its draw calls and triangles.
    [[nodiscard]] std::pair<std::size_t, std::size_t> finish() const;
    /// Between finish() and present(). The bytes of a PNG file.
    [[nodiscard]] std::string photograph() const;
    void present() const;

    void set_title(const std::string& title) const;
    void toggle_fullscreen() const;

    /// In pixels: its width and height.
    [[nodiscard]] std::pair<int, int> size() const;
    [[nodiscard]] static std::string renderer_name();
    [[nodiscard]] static bool renders_in_software();
    [[nodiscard]] static Lettering lettering();

private:
    void open(const WindowSettings& settings);

    SDL_Window* window_ = nullptr;
    void* context_ = nullptr;
};

} // namespace driveloop
