#pragma once

#include <cstdint>
#include <optional>
#include <vector>

// What an OpenCRG file says. u runs along the reference line and v to its left, both in metres.
namespace driveloop {

/// The road itself. Its cross sections are `increment` apart, and there are at least two.
struct CrgGrid {
    double start_u = 0;
    double increment = 0;
    double start_x = 0;
    double start_y = 0;
    double start_heading = 0; ///< rad
    std::optional<double> start_z;
    std::optional<double> end_x;
    std::optional<double> end_y;
    std::optional<double> end_z;
    std::optional<double> end_heading;

    /// One value for each cross section. A heading or slope is that of the interval that ends there.
    std::vector<double> headings; ///< rad
    std::vector<double> slopes;   ///< rise per metre of u; empty for a level line
    std::vector<double> bankings; ///< rise per metre of v

    std::vector<double> v;      ///< of the long sections: at least two, rising
    bool numbered = false;      ///< the file numbers its long sections, instead of giving each one's v
    std::vector<float> heights; ///< m, one cross section after another; NaN where none was measured
};

/// The values are the standard's.
enum class CrgBorder : std::uint8_t { none, zero, keep, repeat, reflect };
enum class CrgHoles : std::uint8_t { keep, zero, keep_last };

struct CrgOptions {
    CrgBorder border_u = CrgBorder::keep;
    CrgBorder border_v = CrgBorder::keep;
    double border_offset_u = 0; ///< m of height
    double border_offset_v = 0;
    double smooth_start = 0; ///< m of u over which the surface fades in
    double smooth_end = 0;
    bool closed = false;
};

/// A place on the u or v axis.
struct CrgAnchor {
    std::optional<double> absolute;
    std::optional<double> fraction; ///< of the axis's range
    double offset = 0;
};

struct CrgModifiers {
    double scale_heights = 1;
    std::optional<double> scale_slope;
    double scale_banking = 1;
    std::optional<double> scale_length;
    double scale_width = 1;
    std::optional<double> scale_curvature;

    CrgHoles holes = CrgHoles::keep_last;
    double hole_offset = 0;

    /// Either the road's point (u, v) is put at x, y, z with this heading, or the road is turned by the
    /// heading about the centre, which is the line's start by default, and then moved by x, y, z.
    bool by_point = true;
    CrgAnchor u;
    CrgAnchor v;
    std::optional<double> centre_x;
    std::optional<double> centre_y;
    double x = 0;
    double y = 0;
    double z = 0;
    double heading = 0;
};

struct CrgData {
    CrgGrid grid;
    CrgOptions options;
    CrgModifiers modifiers;
};

} // namespace driveloop
