#include "tools/cli/flag_values.h"

#include "config/reader/units.h"
#include "io/text/strings.h"

#include <algorithm>

namespace driveloop {
namespace {

std::size_t place_of(const std::string& text, const std::vector<std::string>& words,
                     const std::string& flag) {
    const auto found = std::ranges::find(words, lower_case(trimmed(text)));
    if (found == words.end()) {
        const auto guess = nearest_name(text, words);
        throw BadInput({flag}, in_quotes(text) + " is not one of the choices",
                       (guess ? "Did you mean " + *guess + "? " : "") + "Choose one of: " + joined(words) +
                           ".");
    }
    return static_cast<std::size_t>(found - words.begin());
}

} // namespace

std::size_t parse_choice(const std::string& text, const std::vector<std::string>& words,
                         const std::string& flag) {
    return text.empty() ? 0 : place_of(text, words, flag);
}

std::vector<std::size_t> parse_choices(const std::string& text, const std::vector<std::string>& words,
                                       const std::string& flag) {
    std::vector<std::size_t> chosen;
    for (const std::string& word : split(text, ',')) {
        if (const std::size_t place = place_of(word, words, flag); std::ranges::count(chosen, place) == 0) {
            chosen.push_back(place);
        }
    }
    return chosen;
}

PlanBox parse_area(const std::string& text) {
    std::vector<double> edges;
    for (const std::string& edge : split(text, ',')) {
        edges.push_back(parse_quantity(edge, Quantity::length, {-1e8, 1e8}, {"--area"}));
    }
    if (edges.size() != 4 || edges[2] - edges[0] < 1e-3 || edges[3] - edges[1] < 1e-3) {
        throw BadInput({"--area"}, in_quotes(text) + " is not an area",
                       "Give the least x and y, then the greatest, as in --area=-10,-5,40,5.");
    }
    return {{edges[0], edges[1]}, {edges[2], edges[3]}};
}

std::array<int, 2> parse_window_size(const std::string& text) {
    const std::vector<std::string> sides = split(lower_case(text), 'x');
    if (sides.size() != 2 || sides[0].empty() || sides[1].empty()) {
        throw BadInput({"--size"}, in_quotes(text) + " is not a width and a height",
                       "Write it as 1920x1080.");
    }
    const auto pixels = [](const std::string& side, double least) {
        return static_cast<int>(parse_quantity(side, Quantity::number, {least, 8192}, {"--size"}));
    };
    return {pixels(sides[0], 160), pixels(sides[1], 90)};
}

} // namespace driveloop
