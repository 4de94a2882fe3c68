#pragma once

#include <string>
#include <vector>

namespace driveloop {

struct PlotPoint {
    double x = 0;
    double y = 0;
};

/// One line of a chart. A point that is not finite leaves a gap.
struct PlotLine {
    std::string label; ///< empty for none in the legend
    std::vector<PlotPoint> points;
    bool dashed = false;
};

struct Chart {
    std::string title;
    std::string x_label;
    std::string y_label;
    std::vector<PlotLine> lines;
};

/// Rising multiples of 1, 2 or 5 times a power of ten, which enclose `low` and `high` in 3 to 8 steps.
std::vector<double> nice_ticks(double low, double high);

/// An SVG document with the charts in rows. Any text may be given: it is escaped.
std::string svg_sheet(const std::string& title, const std::vector<Chart>& charts, std::size_t columns = 2);

} // namespace driveloop
