#include "io/crg/crg_grid.h"

#include "io/crg/crg_channels.h"
#include "rt_core/math/scalar.h"

#include <fmt/format.h>

namespace driveloop {
namespace {

using LineChannels = std::map<std::string, std::vector<double>, std::less<>>;

/// Heights, headings and slopes beyond this are what shifted bytes look like.
constexpr double largest_value = 1e5;
constexpr const char* copy_again =
    "Copy or export the file again; a binary one must not pass through a conversion of line ends.";

CrgGrid described_by(const CrgBlock& road) {
    const auto value = [&](const char* key) { return crg_value(road, std::string("reference_line_") + key); };
    CrgGrid grid;
    grid.start_u = value("start_u").value_or(0);
    grid.increment = value("increment").value_or(0.01);
    grid.start_x = value("start_x").value_or(0);
    grid.start_y = value("start_y").value_or(0);
    grid.start_heading = value("start_phi").value_or(0);
    grid.start_z = value("start_z");
    grid.end_x = value("end_x");
    grid.end_y = value("end_y");
    grid.end_z = value("end_z");
    grid.end_heading = value("end_phi");
    if (grid.increment < 1e-6) {
        throw BadInput(road.find("reference_line_increment")->second.origin,
                       "reference_line_increment is not positive",
                       "Give the distance between cross sections, in metres.");
    }
    return grid;
}

void require_size(double rows, const CrgChannels& channels, const Origin& origin) {
    if (rows > most_crg_cross_sections ||
        rows * static_cast<double>(channels.sections.size()) > most_crg_heights) {
        throw BadInput(
            origin,
            fmt::format("{:.0f} cross sections of {} heights are over the limit of {} cross sections "
                        "and {} heights",
                        rows, channels.sections.size(), most_crg_cross_sections, most_crg_heights),
            "Cut the road shorter, or resample it.");
    }
}

/// How many cross sections the header promises, if it says.
std::optional<std::size_t> promised_rows(const CrgHeader& header, const CrgGrid& grid,
                                         const CrgChannels& channels) {
    const std::optional<double> end = crg_value(header.road, "reference_line_end_u");
    if (!end) {
        return std::nullopt;
    }
    const Origin& origin = header.road.find("reference_line_end_u")->second.origin;
    const double rows = std::round((*end - grid.start_u) / grid.increment) + 1;
    if (rows < 2) {
        throw BadInput(origin, "the reference line does not end after its start",
                       "Make reference_line_end_u at least one increment more than reference_line_start_u.");
    }
    require_size(rows, channels, origin);
    return static_cast<std::size_t>(rows);
}

void store(std::span<const double> row, const CrgChannels& channels, const CrgRows& rows, CrgGrid& grid,
           LineChannels& line) {
    const std::size_t number = grid.heights.size() / grid.v.size() + 1;
    const auto refuse = [&](std::string_view what, double value) {
        throw BadInput(rows.origin(), fmt::format("cross section {} has {:g} as its {}", number, value, what),
                       copy_again);
    };
    for (const auto& [name, column] : channels.line) {
        // The first row ends no interval, so it need not have a heading or a slope.
        const bool unused = number == 1 && (name == "phi" || name == "slope");
        if (!unused && !(std::abs(row[column]) < (name.size() == 1 ? 1e9 : largest_value))) {
            refuse("reference line's " + name, row[column]);
        }
        line[name].push_back(unused ? 0 : row[column]);
    }
    for (const CrgChannels::LongSection& section : channels.sections) {
        if (std::abs(row[section.column]) > largest_value) {
            refuse("height", row[section.column]);
        }
        grid.heights.push_back(static_cast<float>(row[section.column]));
    }
}

LineChannels read_rows(const CrgHeader& header, const CrgChannels& channels, CrgGrid& grid) {
    CrgRows rows(header.data.value_or(""), channels.format, header.data_origin);
    const std::optional<std::size_t> promised = promised_rows(header, grid, channels);
    const std::size_t most = std::min(rows.most_rows(channels.count), promised.value_or(SIZE_MAX));
    require_size(static_cast<double>(most), channels, header.data_origin);
    grid.heights.reserve(most * grid.v.size());
    LineChannels line;
    std::vector<double> row(channels.count);
    std::size_t count = 0;
    for (; count != promised && rows.read(row); ++count) {
        if (!promised && !channels.format.padded && rows.in_last_record() &&
            std::ranges::all_of(row, [](double value) { return std::isnan(value); })) {
            break;
        }
        store(row, channels, rows, grid, line);
    }
    if (count < promised.value_or(2)) {
        throw BadInput(
            rows.origin(),
            fmt::format("the file is cut short: it has {} of {} cross sections", count, promised.value_or(2)),
            copy_again);
    }
    if (promised && !rows.in_last_record()) {
        throw BadInput(rows.origin(),
                       fmt::format("the data goes on after the header's {} cross sections", count),
                       std::string("Correct reference_line_end_u if it is wrong. ") + copy_again);
    }
    if (std::ranges::all_of(grid.heights, [](float height) { return std::isnan(height); })) {
        throw BadInput(header.data_origin, "every height is missing", "Export the road with its surface.");
    }
    return line;
}

/// For a line that is given by its points or its u, whose steps must be equal.
double even_step(const std::vector<double>& steps, const Origin& origin) {
    const auto [least, most] = std::ranges::minmax(steps);
    if (least < 1e-6 || most > 1.03 * least) {
        throw BadInput(origin, fmt::format("the cross sections are from {:g} m to {:g} m apart", least, most),
                       "Resample the road at one increment.");
    }
    double sum = 0;
    for (const double step : steps) {
        sum += step;
    }
    return sum / static_cast<double>(steps.size());
}

void follow_points(const std::vector<double>& x, const std::vector<double>& y, const Origin& origin,
                   CrgGrid& grid) {
    if (x.size() != y.size()) {
        throw BadInput(origin, "the reference line has only one of the channels x and y",
                       "Give both, or phi.");
    }
    std::vector<double> steps;
    for (std::size_t i = 1; i < x.size(); ++i) {
        grid.headings[i] = math::atan2(y[i] - y[i - 1], x[i] - x[i - 1]);
        steps.push_back(std::sqrt(square(x[i] - x[i - 1]) + square(y[i] - y[i - 1])));
    }
    grid.increment = even_step(steps, origin);
    grid.start_heading = grid.headings[1];
    grid.start_x = x.front();
    grid.start_y = y.front();
    grid.end_x = x.back();
    grid.end_y = y.back();
}

void lay_line(LineChannels& line, const CrgHeader& header, CrgGrid& grid) {
    const std::size_t count = grid.heights.size() / grid.v.size();
    grid.headings.assign(count, grid.start_heading);
    if (const std::vector<double>& u = line["u"]; !u.empty()) {
        std::vector<double> steps;
        std::ranges::transform(std::span(u).subspan(1), u, std::back_inserter(steps), std::minus{});
        grid.increment = even_step(steps, header.data_origin);
        grid.start_u = u.front();
    }
    if (!line["phi"].empty()) {
        grid.headings = std::move(line["phi"]);
    } else if (!line["x"].empty() || !line["y"].empty()) {
        follow_points(line["x"], line["y"], header.data_origin, grid);
    } else {
        grid.end_x.reset(); // a straight line goes where its heading points
    }
    grid.headings[0] = grid.start_heading;

    grid.slopes = std::move(line["slope"]);
    if (const double slope = crg_value(header.road, "reference_line_start_s").value_or(0); slope != 0) {
        grid.slopes.resize(count, slope);
    }
    grid.bankings = std::move(line["banking"]);
    grid.bankings.resize(count, crg_value(header.road, "reference_line_start_b").value_or(0));
}

} // namespace

CrgGrid read_crg_grid(const CrgHeader& header) {
    const CrgChannels channels = read_crg_channels(header);
    CrgGrid grid = described_by(header.road);
    grid.numbered = channels.numbered;
    for (const CrgChannels::LongSection& section : channels.sections) {
        grid.v.push_back(section.v);
    }
    LineChannels line = read_rows(header, channels, grid);
    lay_line(line, header, grid);
    return grid;
}

} // namespace driveloop
