#include "io/crg/crg_channels.h"

#include "io/text/strings.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace driveloop {
namespace {

constexpr std::string_view long_section = "long section";
constexpr std::string_view reference_line = "reference line";

CrgFormat format_of(const CrgLine& line) {
    const std::string code = lower_case(trimmed(std::string_view(line.text).substr(2)).substr(0, 4));
    const auto is_one_of = [&](std::size_t i, std::string_view letters) {
        return i < code.size() && letters.find(code[i]) != std::string_view::npos;
    };
    if (!is_one_of(0, "lk") || !is_one_of(1, "rd") || !is_one_of(2, "fb") || !is_one_of(3, "i")) {
        throw BadInput(line.origin, in_quotes(line.text) + " is not a data format of OpenCRG",
                       "Use LRFI, LDFI, KRBI or KDBI.");
    }
    return {.text = code[2] == 'f', .doubles = code[1] == 'd', .padded = code[0] == 'l'};
}

void require_unit(const CrgLine& line, const std::vector<std::string>& parts, std::string_view unit) {
    if (parts.size() < 2 || parts[1] != unit) {
        throw BadInput(line.origin, fmt::format("the unit of {} is not {}", in_quotes(line.text), unit),
                       fmt::format("Convert the channel, and end its line with \",{}\".", unit));
    }
}

void add_long_section(CrgChannels& channels, const CrgLine& line, std::string_view name) {
    const std::size_t equals = name.find('=');
    const bool numbered = equals == std::string_view::npos;
    const std::optional<double> place = crg_number(name.substr(numbered ? long_section.size() : equals + 1));
    if (!place || std::abs(*place) > 1e9 || (!channels.sections.empty() && numbered != channels.numbered)) {
        throw BadInput(line.origin, in_quotes(line.text) + " does not say where the long section lies",
                       R"(Write all of them as "long section 1", or all as "long section at v = -1.5".)");
    }
    channels.numbered = numbered;
    channels.sections.push_back({*place, channels.count});
}

/// A channel that the standard does not name is passed over.
void add_channel(CrgChannels& channels, const CrgLine& line) {
    const std::vector<std::string> parts = split(lower_case(line.text).substr(2), ',');
    const std::string_view name = parts.empty() ? std::string_view() : parts[0];
    if (name.starts_with(long_section)) {
        require_unit(line, parts, "m");
        add_long_section(channels, line, name);
    } else if (name.starts_with(reference_line)) {
        const std::map<std::string_view, std::string_view> units{
            {"phi", "rad"}, {"slope", "m/m"}, {"banking", "m/m"}, {"u", "m"}, {"x", "m"}, {"y", "m"}};
        const auto known = units.find(trimmed(name.substr(reference_line.size())));
        if (known == units.end() || !channels.line.emplace(known->first, channels.count).second) {
            throw BadInput(line.origin, in_quotes(line.text) + " is unknown or repeated",
                           "A reference line may have one channel each of phi, slope, banking, u, x and y.");
        }
        require_unit(line, parts, known->second);
    }
    ++channels.count;
}

/// Turns the long sections' numbers into their v.
void space_evenly(CrgChannels& channels, const CrgHeader& header) {
    const auto gaps = static_cast<double>(channels.sections.size() - 1);
    const double right = crg_value(header.road, "long_section_v_right").value_or(0);
    const std::optional<double> left = crg_value(header.road, "long_section_v_left");
    const double increment =
        crg_value(header.road, "long_section_v_increment").value_or(left ? (*left - right) / gaps : 0.01);
    if (left && std::abs(right + gaps * increment - *left) > std::abs(increment) / 2) {
        throw BadInput(header.road.find("long_section_v_left")->second.origin,
                       fmt::format("{} long sections {} m apart do not reach from v = {} m to {} m",
                                   channels.sections.size(), increment, right, *left),
                       "Correct the long_section values, or the list of channels.");
    }
    double number = 0;
    for (CrgChannels::LongSection& section : channels.sections) {
        if (section.v != number + 1) {
            throw BadInput(header.data_origin,
                           fmt::format("long section {} is missing or repeated", number + 1),
                           "Number the long sections from 1, without gaps.");
        }
        section.v = right + number++ * increment;
    }
}

} // namespace

CrgChannels read_crg_channels(const CrgHeader& header) {
    CrgChannels channels;
    for (const CrgLine& line : header.definitions) {
        if (line.text.starts_with("#:")) {
            channels.format = format_of(line);
        } else if (lower_case(line.text).starts_with("d:")) {
            add_channel(channels, line);
        }
    }
    if (channels.sections.size() < 2) {
        throw BadInput(header.data_origin, "the road has fewer than two long sections",
                       "List them in $KD_DEFINITION, each on a line such as \"D:long section 1,m\".");
    }
    std::ranges::stable_sort(channels.sections, {}, &CrgChannels::LongSection::v);
    if (channels.numbered) {
        space_evenly(channels, header);
    }
    const auto crowded = std::ranges::adjacent_find(
        channels.sections, [](const auto& right, const auto& left) { return left.v - right.v < 1e-6; });
    if (crowded != channels.sections.end()) {
        throw BadInput(header.data_origin,
                       fmt::format("the long section after v = {} m does not lie to its left", crowded->v),
                       "Give each long section its own v, with a positive increment.");
    }
    return channels;
}

} // namespace driveloop
