#include "tools/view/screen/pen.h"

namespace driveloop {

ImFont* font_of(Face face) {
    return ImGui::GetIO().Fonts->Fonts[static_cast<int>(face)];
}

ImVec2 Pen::pixel(PlanPoint point) const {
    return {static_cast<float>(origin_.x) + pixels(point.x), static_cast<float>(origin_.y) + pixels(point.y)};
}

Pen Pen::within(PlanPoint origin, double scale) const {
    return {*list_, {pixel(origin).x, pixel(origin).y}, scale * scale_};
}

void Pen::box(const PlanBox& area, ImU32 colour, double rounding) const {
    list_->AddRectFilled(pixel(area.low), pixel(area.high), colour, pixels(rounding));
}

void Pen::line(PlanPoint from, PlanPoint to, ImU32 colour, double thickness) const {
    list_->AddLine(pixel(from), pixel(to), colour, pixels(thickness));
}

void Pen::disc(PlanPoint centre, double radius, ImU32 colour) const {
    list_->AddCircleFilled(pixel(centre), pixels(radius), colour, 56);
}

void Pen::arc(PlanPoint centre, double radius, double from, double to, ImU32 colour, double thickness) const {
    if (to - from > 1e-3) {
        list_->PathArcTo(pixel(centre), pixels(radius), static_cast<float>(from), static_cast<float>(to),
                         2 + static_cast<int>(10 * (to - from)));
        list_->PathStroke(colour, 0, pixels(thickness));
    }
}

void Pen::triangle(PlanPoint a, PlanPoint b, PlanPoint c, ImU32 colour) const {
    list_->AddTriangleFilled(pixel(a), pixel(b), pixel(c), colour);
}

void Pen::picture(const PlanBox& area, unsigned texture, bool mirrored, double rounding) const {
    const float left = mirrored ? 1 : 0;
    // NOLINTNEXTLINE(performance-no-int-to-ptr): Dear ImGui keeps OpenGL's name in a pointer
    list_->AddImageRounded(reinterpret_cast<ImTextureID>(std::uintptr_t{texture}), pixel(area.low),
                           pixel(area.high), {left, 1}, {1 - left, 0}, IM_COL32_WHITE, pixels(rounding));
}

PlanPoint Pen::measure(const std::string& words, const TextStyle& style) const {
    const ImVec2 size =
        font_of(style.face)->CalcTextSizeA(pixels(style.size), FLT_MAX, pixels(style.wrap), words.c_str());
    return {size.x / scale_, size.y / scale_};
}

void Pen::text(PlanPoint at, const std::string& words, const TextStyle& style, PlanPoint anchor) const {
    const PlanPoint size = measure(words, style);
    list_->AddText(font_of(style.face), pixels(style.size),
                   pixel({at.x - anchor.x * size.x, at.y - anchor.y * size.y}), style.colour, words.c_str(),
                   nullptr, pixels(style.wrap));
}

PlanPoint Pen::mouse() const {
    const ImVec2 at = ImGui::GetIO().MousePos;
    return {(at.x - origin_.x) / scale_, (at.y - origin_.y) / scale_};
}

} // namespace driveloop
