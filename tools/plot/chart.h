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
    bool dots = false; ///< a mark at each point, and no line between them
    int colour = -1;   ///< lines with the same number share a colour; by default each has the next
};

struct Chart {
    std::string title;
    std::string x_label;
    std::string y_label;
    std::vector<PlotLine> lines;
};

/// Rising multiples of 1, 2 or 5 times a power of ten, which enclose `low` and `high` in 3 to 8 steps.
std::vector<double> nice_ticks(double low, double high);

/// Any bytes as text that is safe in XML and HTML, between tags or in a quoted attribute.
std::string markup_text(std::string text);

/// One chart as an `<svg>` element for a web page, which scales to the width that it is given.
std::string svg_element(const Chart& chart);

/// An SVG document with the charts in rows. Any text may be given: it is escaped.
std::string svg_sheet(const std::string& title, const std::vector<Chart>& charts, std::size_t columns = 2);

} // namespace driveloop
