#pragma once

#include "rt_core/terrain/plan.h"

#include <imgui.h>

#include <cstdint>
#include <string>

namespace driveloop {

enum class Face : std::uint8_t { plain, bold };
ImFont* font_of(Face face);

namespace ink {
inline constexpr ImU32 white = IM_COL32(240, 243, 246, 255);
inline constexpr ImU32 grey = IM_COL32(160, 168, 178, 255);
inline constexpr ImU32 faint = IM_COL32(52, 58, 66, 255);
inline constexpr ImU32 black = IM_COL32(10, 13, 16, 255);
inline constexpr ImU32 card = IM_COL32(14, 18, 24, 225);
inline constexpr ImU32 blue = IM_COL32(70, 165, 255, 255);
inline constexpr ImU32 green = IM_COL32(70, 210, 120, 255);
inline constexpr ImU32 amber = IM_COL32(255, 180, 40, 255);
inline constexpr ImU32 red = IM_COL32(255, 72, 60, 255);
} // namespace ink

struct TextStyle {
    double size = 20;
    ImU32 colour = ink::white;
    Face face = Face::plain;
    double wrap = 0; ///< the width at which lines are broken; 0 for none
};

/// Draws in units of its own, from the top left, so that one layout serves every size of screen.
class Pen {
public:
    /// `origin` is in pixels, and `scale` in pixels a unit.
    Pen(ImDrawList& list, PlanPoint origin, double scale) : list_(&list), origin_(origin), scale_(scale) {}

    /// One whose origin and unit are given in this one's.
    [[nodiscard]] Pen within(PlanPoint origin, double scale) const;

    void box(const PlanBox& area, ImU32 colour, double rounding) const;
    void line(PlanPoint from, PlanPoint to, ImU32 colour, double thickness) const;
    void disc(PlanPoint centre, double radius, ImU32 colour) const;
    /// Angles are in rad, clockwise from the right.
    void arc(PlanPoint centre, double radius, double from, double to, ImU32 colour, double thickness) const;
    void triangle(PlanPoint a, PlanPoint b, PlanPoint c, ImU32 colour) const;
    /// A canvas's texture; `mirrored` swaps its left and right.
    void picture(const PlanBox& area, unsigned texture, bool mirrored, double rounding) const;

    /// `anchor` says which point of the text goes there: 0 its left or top, to 1 its right or bottom.
    void text(PlanPoint at, const std::string& words, const TextStyle& style,
              PlanPoint anchor = {0.5, 0.5}) const;
    [[nodiscard]] PlanPoint measure(const std::string& words, const TextStyle& style) const;

    /// Where the mouse is.
    [[nodiscard]] PlanPoint mouse() const;

private:
    [[nodiscard]] ImVec2 pixel(PlanPoint point) const;
    [[nodiscard]] float pixels(double length) const { return static_cast<float>(length * scale_); }

    ImDrawList* list_;
    PlanPoint origin_;
    double scale_;
};

} // namespace driveloop
