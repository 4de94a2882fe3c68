#include "io/text/unit_grammar.h"

#include "io/text/strings.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <string>
#include <utility>

namespace driveloop {
namespace {

constexpr Dimension pure{}, length{1}, volume{3}, mass{0, 1}, duration{0, 0, 1}, rate{0, 0, -1};
constexpr Dimension speed{1, 0, -1}, acceleration{1, 0, -2}, force{1, 1, -2}, work{2, 1, -2}, power{2, 1, -3};
constexpr Dimension pressure{-1, 1, -2}, warmth{0, 0, 0, 1}, angle{0, 0, 0, 0, 1}, spin{0, 0, -1, 0, 1};

// Exact by definition (NIST Special Publication 811).
constexpr double pi = std::numbers::pi;
constexpr double gravity = 9.80665;
constexpr double inch = 0.0254;
constexpr double foot = 0.3048;
constexpr double mile = 1609.344;
constexpr double pound = 0.45359237;
constexpr double pound_force = pound * gravity;

struct Symbol {
    std::string_view spellings; ///< separated by spaces
    Dimension dimension;
    Unit unit;
};

constexpr auto symbols = std::to_array<Symbol>({
    {"% percent pct", pure, {1, 100}},
    {"m metre metres meter meters", length, {}},
    {"mm", length, {1, 1000}},
    {"cm", length, {1, 100}},
    {"dm", length, {1, 10}},
    {"um µm μm", length, {1, 1e6}},
    {"km", length, {1000}},
    {"in inch inches", length, {inch}},
    {"ft foot feet", length, {foot}},
    {"mi mile miles", length, {mile}},
    {"L litre litres liter liters", volume, {1, 1000}},
    {"mL cc", volume, {1, 1e6}},
    {"kg", mass, {}},
    {"g", mass, {1, 1000}},
    {"t tonne tonnes", mass, {1000}},
    {"lb lbs lbm", mass, {pound}},
    {"slug", mass, {pound_force, foot}},
    {"s sec secs second seconds", duration, {}},
    {"ms msec millisecond milliseconds", duration, {1, 1000}},
    {"us µs μs", duration, {1, 1e6}},
    {"min mins minute minutes", duration, {60}},
    {"h hr hour hours", duration, {3600}},
    {"Hz", rate, {}},
    {"kHz", rate, {1000}},
    {"rad radian radians", angle, {}},
    {"mrad", angle, {1, 1000}},
    {"deg ° º degree degrees", angle, {pi, 180}},
    {"rev revs r U turn turns", angle, {2 * pi}},
    {"rpm", spin, {pi, 30}},
    {"radps", spin, {}},
    {"dps degps", spin, {pi, 180}},
    {"mps", speed, {}},
    {"kph kmh kmph", speed, {1000, 3600}},
    {"mph", speed, {mile, 3600}},
    {"g", acceleration, {gravity}},
    {"N newton newtons", force, {}},
    {"daN", force, {10}},
    {"kN", force, {1000}},
    {"MN", force, {1e6}},
    {"lbf lb lbs", force, {pound_force}},
    {"kgf kp", force, {gravity}},
    {"J", work, {}},
    {"kJ", work, {1000}},
    {"MJ", work, {1e6}},
    {"Wh", work, {3600}},
    {"kWh", work, {3.6e6}},
    {"W", power, {}},
    {"kW", power, {1000}},
    {"MW", power, {1e6}},
    {"hp bhp", power, {550 * foot * pound_force}},
    {"PS", power, {75 * gravity}},
    {"Pa", pressure, {}},
    {"hPa mbar", pressure, {100}},
    {"kPa", pressure, {1000}},
    {"MPa", pressure, {1e6}},
    {"bar", pressure, {1e5}},
    {"atm", pressure, {101325}},
    {"psi", pressure, {pound_force, inch* inch}},
    {"K", warmth, {}},
    {"°C ºC ℃ degC C", warmth, {1, 1, 273.15}},
    {"°F ºF ℉ degF F", warmth, {5, 9, 459.67}},
});

/// Spellings that stand for several symbols.
constexpr auto contractions = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"nm", "N m"},
    {"knm", "kN m"},
    {"nmm", "N mm"},
    {"ns", "N s"},
    {"kns", "kN s"},
    {"nms", "N m s"},
    {"knms", "kN m s"},
    {"kgm2", "kg m2"},
    {"lbft", "lbf ft"},
    {"ftlb", "lbf ft"},
    {"ftlbs", "lbf ft"},
    {"mps2", "m s-2"},
});

/// Leaves only symbols, powers, "/", parentheses and spaces.
std::string plain_spelling(std::string_view text) {
    static constexpr auto swaps = std::to_array<std::pair<std::string_view, std::string_view>>({
        {"**", ""},    {"^", ""},     {"²", "2"},      {"³", "3"},      {"¹", "1"},     {"⁻", "-"},
        {"−", "-"},    {"·", " "},    {"⋅", " "},      {"×", " "},      {"*", " "},     {".", " "},
        {"_", " "},    {"(", " ( "},  {")", " ) "},    {"\u00A0", " "}, {" per ", "/"}, {"/", " / "},
        {"° C", "°C"}, {"° F", "°F"}, {"deg C", "°C"}, {"deg F", "°F"},
    });
    std::string plain(text);
    for (const auto& [from, to] : swaps) {
        plain = replaced(plain, from, to);
    }
    for (std::size_t at = 0; at + 1 < plain.size(); ++at) {
        if (plain[at] == '-' && (plain[at + 1] < '1' || plain[at + 1] > '9')) {
            plain[at] = ' '; // "lb-ft", but not "s-1"
        }
    }
    return plain;
}

std::vector<std::string> words_of(std::string_view text) {
    std::vector<std::string> words;
    for (const std::string& word : split(plain_spelling(text), ' ')) {
        const auto* found =
            std::ranges::find(contractions, lower_case(word), &decltype(contractions)::value_type::first);
        const auto parts = split(found == contractions.end() ? word : found->second, ' ');
        words.insert(words.end(), parts.begin(), parts.end());
    }
    std::erase(words, "");
    return words;
}

/// Letter case is forgiven, except where it tells milli from mega.
std::vector<const Symbol*> symbols_spelt(const std::string& word) {
    static const auto spelt = [] {
        std::vector<std::pair<std::string, const Symbol*>> all;
        for (const Symbol& symbol : symbols) {
            for (const std::string& spelling : split(symbol.spellings, ' ')) {
                const bool mega = spelling.size() == 2 && spelling.front() == 'M';
                all.emplace_back(mega ? spelling : lower_case(spelling), &symbol);
            }
        }
        return all;
    }();
    const std::string lower = lower_case(word);
    std::vector<const Symbol*> found;
    for (const auto& [spelling, symbol] : spelt) {
        if (spelling == word || spelling == lower) {
            found.push_back(symbol);
        }
    }
    return found;
}

/// Takes the power off the end of a word such as "m2" or "s-1".
int take_power(std::string& word) {
    if (word.size() < 2 || word.back() < '1' || word.back() > '4') {
        return 1;
    }
    const int size = word.back() - '0';
    word.pop_back();
    if (word.back() != '-') {
        return size;
    }
    word.pop_back();
    return -size;
}

UnitReading multiplied(UnitReading reading, const Symbol& symbol, int exponent) {
    // Not std::pow, whose last bit depends on the processor: a recording's settings must read the same on
    // all.
    double times = 1;
    double over = 1;
    for (int i = 0; i < std::abs(exponent); ++i) {
        times *= symbol.unit.times;
        over *= symbol.unit.over;
    }
    reading.unit.times *= exponent > 0 ? times : over;
    reading.unit.over *= exponent > 0 ? over : times;
    reading.unit.zero = symbol.unit.zero;
    for (std::size_t i = 0; i < reading.dimension.size(); ++i) {
        reading.dimension[i] += exponent * symbol.dimension[i];
    }
    return reading;
}

std::vector<UnitReading> each_multiplied(const std::vector<UnitReading>& readings, const std::string& word,
                                         int exponent) {
    std::vector<UnitReading> longer;
    for (const Symbol* symbol : symbols_spelt(word)) {
        for (const UnitReading& reading : readings) {
            longer.push_back(multiplied(reading, *symbol, exponent));
        }
    }
    return longer;
}

} // namespace

std::vector<UnitReading> unit_readings(std::string_view text) {
    constexpr std::size_t longest = 24;
    constexpr std::size_t most_readings = 16; // each g and lb doubles them
    if (text.size() > longest) {
        return {};
    }
    std::vector<std::string> words = words_of(text);
    if (words.empty() || words.back() == "/") {
        return {};
    }
    std::vector<UnitReading> readings(1);
    int direction = 1;
    int outside = 1; // the direction in which the open parenthesis stands
    for (std::string& word : words) {
        if (word == "/") {
            direction = -outside;
        } else if (word == "(") {
            outside = direction;
        } else if (word == ")") {
            direction = std::exchange(outside, 1);
        } else if (word != "1" && word != "-") {
            const int exponent = direction * take_power(word);
            readings = each_multiplied(readings, word, exponent);
        }
        if (readings.size() > most_readings) {
            return {};
        }
    }
    for (UnitReading& reading : readings) {
        reading.unit.zero = words.size() == 1 ? reading.unit.zero : 0; // J/°C is per degree of difference
    }
    return readings;
}

} // namespace driveloop
