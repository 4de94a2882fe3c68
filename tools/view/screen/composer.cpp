#include "tools/view/screen/composer.h"

#include "tools/view/screen/instruments.h"
#include "tools/view/screen/pen.h"
#include "tools/view/screen/window.h"
#include "tools/view/stage.h"

#include <backends/imgui_impl_opengl3.h>

namespace driveloop {
namespace {

constexpr double screen_height = 720; ///< of the pen

/// Real mirrors lie outside one screen's field, so they are set in at its edges.
PlanBox place_of(const Mirror& mirror, double screen_width) {
    const double aspect = mirror.half_width / mirror.half_height;
    const double width = mirror.side == Mirror::Side::centre ? 300 : aspect < 1 ? 190 : 250;
    const double left = mirror.side == Mirror::Side::left ? 18 : screen_width - 18 - width;
    const double top = mirror.side == Mirror::Side::centre ? 18 : aspect < 1 ? 130 : 400;
    return {{left, top}, {left + width, top + width / aspect}};
}

Daylight daylight_of(const Stage& stage, const Camera& camera) {
    const UnitFigure& first = stage.units().front();
    const Placement& frame = first.frame();
    // Shadows reach some way ahead of the vehicle, unless the camera has left it.
    const Vec3& eye = camera.placement.position;
    const Vec3 ahead = eye + 25 * camera.placement.rotation.x;
    return {stage.weather(), stage.time(), frame * Placement{{first.plan().bounds.high.x, 0, 0.85}},
            norm(eye - frame.position) > 100 ? stage.landscape().on_top({ahead.x, ahead.y})
                                             : frame * Vec3{camera.in_seat ? 16.0 : 0.0, 0, 0}};
}

void draw_force_key(const Pen& pen, PlanPoint corner) {
    pen.box({corner, {corner.x + 210, corner.y + 88}}, ink::card, 8);
    double y = corner.y + 20;
    for (const auto& [label, colour] :
         {std::pair{"Load", ink::blue}, {"Drive and braking", ink::red}, {"Cornering", ink::green}}) {
        pen.line({corner.x + 14, y}, {corner.x + 38, y}, colour, 5);
        pen.text({corner.x + 48, y}, label, {17}, {0, 0.5});
        y += 24;
    }
}

} // namespace

PictureComposer::PictureComposer(bool fine) : samples_(fine ? 4 : 0), renderer_(fine ? 3072 : 1024) {
    // Mesa's software filter takes minutes over ground that is seen edge on.
    Texture::set_anisotropy(fine && !Window::renders_in_software() ? 8 : 1);
}

void PictureComposer::fit(const Stage& stage) {
    dashboard_ = rim_ = dials_ = Mesh();
    if (stage.seat().plan().cab) {
        const CabFittings cab = fit_cab(stage.seat().plan());
        dashboard_ = Mesh(cab.dashboard);
        rim_ = Mesh(cab.rim);
        column_ = cab.column;
        dials_.add_picture(cab.panel_corner, cab.panel_right, cab.panel_up, {{0, 0}, {1, 1}},
                           {{255, 255, 255}, Sheen::unlit});
    }
}

Canvas& PictureComposer::canvas(std::optional<Canvas>& kept, double width, double height) const {
    const int columns = std::max(static_cast<int>(width), 1);
    const int rows = std::max(static_cast<int>(height), 1);
    return kept && kept->width() == columns && kept->height() == rows
               ? *kept
               : kept.emplace(columns, rows, &kept == &panel_ ? 0 : samples_);
}

void PictureComposer::add_cab(const Stage& stage, const Shot& shot, Items& items) {
    // Somewhat finer than the screen will show it.
    const double scale =
        std::min((samples_ > 0 ? 0.5 : 0.4) * shot.width / shot.camera.half_width / instruments_size.x, 2.0);
    const Canvas& panel = canvas(panel_, scale * instruments_size.x, scale * instruments_size.y);
    ImDrawList list(ImGui::GetDrawListSharedData());
    list._ResetForNewFrame();
    list.PushTextureID(ImGui::GetIO().Fonts->TexID);
    ImDrawData data;
    data.DisplaySize = {single(panel.width()), single(panel.height())};
    list.PushClipRect({}, data.DisplaySize);
    draw_instruments({list, {}, scale}, stage);
    ImDrawList* lists = &list;
    data.CmdLists = &lists;
    data.CmdListsCount = 1;
    data.FramebufferScale = {1, 1};
    panel.begin();
    ImGui_ImplOpenGL3_RenderDrawData(&data);
    panel.end();
    renderer_.counts().calls += 1;
    renderer_.counts().triangles += static_cast<std::size_t>(list.IdxBuffer.Size / 3);

    const Placement& frame = stage.seat().frame();
    items.push_back({.mesh = &dashboard_, .placement = frame, .seen = SeenFrom::seat});
    items.push_back(
        {.mesh = &rim_,
         .placement = frame * column_ * Placement{{}, turned_by({0, 0, stage.signal("driver.steering")})},
         .seen = SeenFrom::seat});
    items.push_back({.mesh = &dials_,
                     .coat = Coat::cutout,
                     .placement = frame,
                     .texture_name = panel.texture(),
                     .seen = SeenFrom::seat});
}

void PictureComposer::add_mirror(const Mirror& mirror, const Stage& stage, const Shot& shot,
                                 const Items& items, const Pen& pen) {
    const double pixels = shot.height / screen_height;
    const PlanBox area = place_of(mirror, shot.width / pixels);
    const Canvas& glass = canvas(mirrors_.at(static_cast<std::size_t>(mirror.side)), pixels * area.length(),
                                 pixels * area.width());
    glass.begin();
    renderer_.draw({stage.seat().frame() * mirror.view, mirror.half_width, mirror.half_height, false, 500},
                   items);
    glass.end();
    pen.box(area.widened(9), IM_COL32(52, 55, 60, 255), 24);
    pen.box(area.widened(7), IM_COL32(20, 21, 24, 255), 22);
    pen.picture(area, glass.texture(), true, 16);
}

DrawCounts PictureComposer::compose(Stage& stage, const Shot& shot, const Pen& pen) {
    Items items = stage.items(shot.camera.placement.position, shot.deadline, shot.forces);
    renderer_.light(daylight_of(stage, shot.camera), items);
    const bool in_cab = shot.camera.in_seat && dials_.triangles() > 0;
    if (in_cab) {
        add_cab(stage, shot, items);
    }
    for (const Mirror& mirror : mirrors_of(stage.seat().plan())) {
        if (shot.camera.in_seat && shot.mirrors.at(static_cast<std::size_t>(mirror.side))) {
            add_mirror(mirror, stage, shot, items, pen);
        }
    }
    const Canvas& picture = canvas(picture_, shot.width, shot.height);
    picture.begin();
    renderer_.draw(shot.camera, items);
    picture.show();

    const double bottom = screen_height - shot.foot - 14;
    if (!in_cab && shot.instruments) {
        constexpr double scale = 0.42;
        const double width = shot.width * screen_height / shot.height;
        const double left = shot.camera.in_seat ? (width - scale * instruments_size.x) / 2
                                                : width - 14 - scale * instruments_size.x;
        const Pen small = pen.within({left, bottom - scale * instruments_size.y}, scale);
        small.box({{}, instruments_size}, ink::card, instruments_size.y / 2);
        draw_instruments(small, stage);
    }
    if (shot.forces) {
        draw_force_key(pen, {14, bottom - 88});
    }
    return renderer_.counts();
}

} // namespace driveloop
