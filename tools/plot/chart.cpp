#include "tools/plot/chart.h"

#include "io/text/strings.h"
#include "io/text/text_file.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

namespace driveloop {
namespace {

// In pixels; a chart's are from its own top left corner.
constexpr double heading_height = 44;
constexpr double chart_width = 600;
constexpr double chart_height = 370;
constexpr double left = 76;
constexpr double right = 480;
constexpr double top = 34;
constexpr double bottom = 314;

/// Okabe and Ito's colours, which colour-blind readers can tell apart.
constexpr std::array colours{"#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000"};

std::string text_at(double x, double y, const std::string& text, std::string_view anchor,
                    std::string_view style = "") {
    return fmt::format("<text x='{:.1f}' y='{:.1f}' text-anchor='{}' {}>{}</text>\n", x, y, anchor, style,
                       markup_text(text));
}

bool is_finite(const PlotPoint& point) {
    return std::isfinite(point.x) && std::isfinite(point.y);
}

struct Axis {
    std::vector<double> ticks;
    double start = 0; ///< the pixel of the first tick
    double end = 0;

    [[nodiscard]] double pixel(double value) const {
        return start + (end - start) * (value - ticks.front()) / (ticks.back() - ticks.front());
    }
};

Axis axis_for(const Chart& chart, double PlotPoint::* coordinate, double start, double end) {
    double low = HUGE_VAL;
    double high = -HUGE_VAL;
    for (const PlotLine& line : chart.lines) {
        for (const PlotPoint& point : line.points) {
            if (is_finite(point)) {
                low = std::min(low, point.*coordinate);
                high = std::max(high, point.*coordinate);
            }
        }
    }
    return {low <= high ? nice_ticks(low, high) : nice_ticks(0, 1), start, end};
}

std::string grid(const Axis& x, const Axis& y) {
    const auto shade = [](double tick) { return tick == 0 ? "#888" : "#e2e2e2"; };
    std::string svg;
    for (const double tick : x.ticks) {
        svg +=
            fmt::format("<path d='M{:.1f} {}V{}' stroke='{}'/>\n", x.pixel(tick), top, bottom, shade(tick));
        svg += text_at(x.pixel(tick), bottom + 17, fmt::format("{:.10g}", tick), "middle");
    }
    for (const double tick : y.ticks) {
        svg +=
            fmt::format("<path d='M{} {:.1f}H{}' stroke='{}'/>\n", left, y.pixel(tick), right, shade(tick));
        svg += text_at(left - 6, y.pixel(tick) + 4, fmt::format("{:.10g}", tick), "end");
    }
    return svg;
}

std::string path_of(const PlotLine& line, const Axis& x, const Axis& y) {
    std::string path;
    bool joined = false;
    PlotPoint drawn;
    for (std::size_t i = 0; i < line.points.size(); ++i) {
        const PlotPoint& point = line.points[i];
        const PlotPoint at{x.pixel(point.x), y.pixel(point.y)};
        // A long log has many points in each pixel, which would only make the file large.
        const bool goes_on = i + 1 < line.points.size() && is_finite(line.points[i + 1]);
        const bool unseen = joined && goes_on && std::hypot(at.x - drawn.x, at.y - drawn.y) < 0.7;
        if (is_finite(point) && !unseen) {
            path += fmt::format("{}{:.1f} {:.1f}{}", joined ? 'L' : 'M', at.x, at.y, line.dots ? "h0" : "");
            drawn = at;
        }
        joined = is_finite(point) && !line.dots;
    }
    return path;
}

std::string pen_of(const PlotLine& line, std::size_t place) {
    const std::size_t colour = line.colour < 0 ? place : static_cast<std::size_t>(line.colour);
    return fmt::format("fill='none' stroke='{}' stroke-linejoin='round' {}",
                       colours.at(colour % colours.size()),
                       line.dots     ? "stroke-width='7' stroke-linecap='round'"
                       : line.dashed ? "stroke-width='1.6' stroke-dasharray='5 3'"
                                     : "stroke-width='1.6'");
}

std::string draw(const Chart& chart) {
    const Axis x = axis_for(chart, &PlotPoint::x, left, right);
    const Axis y = axis_for(chart, &PlotPoint::y, bottom, top);
    std::string svg = grid(x, y) + text_at(left, top - 12, chart.title, "start", "font-weight='bold'") +
                      text_at((left + right) / 2, bottom + 38, chart.x_label, "middle") +
                      text_at(-(top + bottom) / 2, 20, chart.y_label, "middle", "transform='rotate(-90)'");
    double legend = top + 8;
    for (std::size_t i = 0; i < chart.lines.size(); ++i) {
        const PlotLine& line = chart.lines[i];
        const std::string pen = pen_of(line, i);
        svg += fmt::format("<path class='line' d='{}' {}/>\n", path_of(line, x, y), pen);
        if (!line.label.empty()) {
            svg += fmt::format("<path d='M{} {}h{}' {}/>\n", right + (line.dots ? 19 : 10), legend,
                               line.dots ? 0 : 18, pen);
            svg += text_at(right + 33, legend + 4, line.label, "start");
            legend += 18;
        }
    }
    return svg;
}

} // namespace

std::string markup_text(std::string text) {
    // XML allows neither control characters nor bytes that are not UTF-8, and a file's name may hold both.
    std::ranges::replace_if(text, [](unsigned char letter) { return letter < ' '; }, ' ');
    std::string result = text.empty() ? text : decode_text("a page's text", text).text;
    for (const auto& [from, to] :
         {std::pair{"&", "&amp;"}, {"<", "&lt;"}, {">", "&gt;"}, {"\"", "&quot;"}, {"'", "&#39;"}}) {
        result = replaced(result, from, to);
    }
    return result;
}

std::string svg_element(const Chart& chart) {
    return fmt::format("<svg viewBox='0 0 {} {}' role='img' aria-label='{}' font-size='12'>\n{}</svg>\n",
                       chart_width, chart_height, markup_text(chart.title), draw(chart));
}

std::vector<double> nice_ticks(double low, double high) {
    if (const double size = std::max(std::abs(low), std::abs(high)); high - low <= 1e-8 * size + 1e-300) {
        const double margin = size > 1e-290 ? size / 10 : 1;
        low -= margin;
        high += margin;
    }
    const double rough = high / 6.5 - low / 6.5;
    const double decade = std::pow(10, std::floor(std::log10(rough)));
    const double step = decade * (rough <= decade       ? 1
                                  : rough <= 2 * decade ? 2
                                  : rough <= 5 * decade ? 5
                                                        : 10);
    // A limit that is a tick but for rounding needs no further one.
    const long last = std::lround(std::ceil(high / step - 1e-9));
    std::vector<double> ticks;
    for (long i = std::lround(std::floor(low / step + 1e-9)); i <= last; ++i) {
        ticks.push_back(static_cast<double>(i) * step);
    }
    return ticks;
}

std::string svg_sheet(const std::string& title, const std::vector<Chart>& charts, std::size_t columns) {
    columns = std::clamp<std::size_t>(charts.size(), 1, std::max<std::size_t>(columns, 1));
    const auto pixels = [](std::size_t count, double each) { return static_cast<double>(count) * each; };
    std::string svg = fmt::format(
        "<?xml version='1.0' encoding='UTF-8'?>\n"
        "<svg xmlns='http://www.w3.org/2000/svg' version='1.1' width='{0}' height='{1}' viewBox='0 0 {0} "
        "{1}' "
        "font-family='sans-serif' font-size='12'>\n<title>{2}</title>\n"
        "<rect width='{0}' height='{1}' fill='white'/>\n",
        pixels(columns, chart_width),
        heading_height + pixels((charts.size() + columns - 1) / columns, chart_height), markup_text(title));
    svg += text_at(left, 28, title, "start", "font-size='17'");
    for (std::size_t i = 0; i < charts.size(); ++i) {
        svg += fmt::format("<g transform='translate({} {})'>\n{}</g>\n", pixels(i % columns, chart_width),
                           heading_height + pixels(i / columns, chart_height), draw(charts[i]));
    }
    return svg + "</svg>\n";
}

} // namespace driveloop
