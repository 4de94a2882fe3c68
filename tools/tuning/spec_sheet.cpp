#include "tools/tuning/spec_sheet.h"

#include "config/reader/toml/content.h"
#include "config/reader/toml/loader.h"
#include "io/text/strings.h"
#include "rt_core/math/scalar.h"
#include "tools/proving/catalogue.h"
#include "tools/proving/proving_vehicle.h"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <cmath>

namespace driveloop {
namespace {

constexpr double usual_tolerance = 0.02;
constexpr Range mass_range{20, 2e6};
constexpr Range size_range{0.3, 100};
constexpr Range shaft_range{50 * rpm, 40000 * rpm};
constexpr Range speed_range{0, 150};
constexpr Range friction_range{0.05, 2};

struct KnownKey {
    const char* name;
    Quantity quantity;
    Range range;
    std::size_t most = 1; ///< values
};

constexpr auto known_keys = std::to_array<KnownKey>({
    {"mass", Quantity::mass, mass_range},
    {"kerb_mass", Quantity::mass, mass_range},
    {"payload", Quantity::mass, {0, mass_range.high}},
    {"front_axle_load", Quantity::mass, {1, mass_range.high}},
    {"cg_height", Quantity::length, {0.1, 10}},
    {"wheelbase", Quantity::length, size_range},
    {"track", Quantity::length, size_range},
    {"length", Quantity::length, size_range},
    {"width", Quantity::length, size_range},
    {"height", Quantity::length, size_range},
    {"front_overhang", Quantity::length, {0, 20}},
    {"ground_clearance", Quantity::length, {0.01, 3}},
    {"tyre_radius", Quantity::length, {0.05, 3}},
    {"rolling_radius", Quantity::length, {0.05, 3}},
    {"drag_area", Quantity::area, {0.01, 50}},
    {"rolling_resistance", Quantity::number, {0.001, 0.2}},
    {"peak_power", Quantity::power, {500, 2e7}},
    {"peak_power_speed", Quantity::angular_speed, shaft_range},
    {"peak_torque", Quantity::torque, {1, 2e5}},
    {"peak_torque_speed", Quantity::angular_speed, shaft_range, 2},
    {"idle_speed", Quantity::angular_speed, shaft_range},
    {"governed_speed", Quantity::angular_speed, shaft_range},
    {"ratios", Quantity::number, {0.05, 500}, 32},
    {"reverse_ratio", Quantity::number, {0.05, 500}},
    {"final_drive", Quantity::number, {0.2, 200}},
    {"speed_limit", Quantity::speed, {0.5, 150}},
});

/// The radius and width of a metric size such as "275/70R22.5" or "P205/55 ZR16 91V".
std::optional<std::vector<double>> tyre_dimensions(const std::string& size) {
    std::vector<double> numbers;
    for (std::size_t at = size.find_first_of("0123456789"); at != std::string::npos && numbers.size() < 3;) {
        const std::size_t end = size.find_first_not_of("0123456789.,", at);
        numbers.push_back(std::strtod(replaced(size.substr(at, end - at), ",", ".").c_str(), nullptr));
        at = size.find_first_of("0123456789", end);
    }
    if (numbers.size() < 3 || size.find('/') == std::string::npos || numbers[0] < 80 || numbers[0] > 1500 ||
        numbers[1] < 15 || numbers[1] > 110 || numbers[2] < 6 || numbers[2] > 65) {
        return std::nullopt;
    }
    const double width = numbers[0] / 1000;
    return std::vector{width * numbers[1] / 100 + 0.0254 * numbers[2] / 2, width};
}

void read_known(const Section& known, SpecSheet& sheet) {
    for (const KnownKey& key : known_keys) {
        if (!known.has(key.name)) {
            continue;
        }
        const std::size_t problems = known.problem_count();
        const std::vector<double> values = key.most == 1
                                               ? std::vector{known.value(key.name, key.quantity, key.range)}
                                               : known.values(key.name, key.quantity, key.range);
        if (known.problem_count() == problems && (values.empty() || values.size() > key.most)) {
            known.refuse(key.name, fmt::format("there are {} values", values.size()),
                         fmt::format("Give from 1 to {}.", key.most));
        }
        if (known.problem_count() == problems) {
            sheet.known[key.name] = {values, known.origin(key.name)};
        }
    }
    if (known.has("torque_curve")) {
        sheet.torque_curve = known.table("torque_curve", {{"speed", Quantity::angular_speed, not_negative},
                                                          {"torque", Quantity::torque, not_negative}});
        sheet.known["torque_curve"] = {{0}, known.origin("torque_curve")};
    }
    if (known.has("tyre_size")) {
        if (const auto size = tyre_dimensions(known.text("tyre_size"))) {
            sheet.known["tyre_size"] = {*size, known.origin("tyre_size")};
        } else {
            known.refuse("tyre_size", "this is not a metric tyre size",
                         "Write it like \"275/70R22.5\", or give tyre_radius instead.");
        }
    }
}

void check_known(const Section& known, const SpecSheet& sheet) {
    const auto both = [&](const char* first, const char* second) {
        return sheet.knows(first) && sheet.knows(second);
    };
    const auto of = [&](const char* key) { return sheet.find(key).value_or(0); };
    for (const auto& [first, second] : {std::pair{"tyre_size", "tyre_radius"},
                                        {"torque_curve", "peak_power"},
                                        {"torque_curve", "peak_torque"}}) {
        if (both(first, second)) {
            known.refuse(second, fmt::format("{} says this already", first), "Keep one of the two.");
        }
    }
    for (const auto& [small, large] : {std::pair{"kerb_mass", "mass"},
                                       {"payload", "mass"},
                                       {"front_axle_load", "mass"},
                                       {"wheelbase", "length"},
                                       {"track", "width"},
                                       {"ground_clearance", "height"},
                                       {"cg_height", "height"},
                                       {"idle_speed", "governed_speed"},
                                       {"peak_torque_speed", "peak_power_speed"},
                                       {"peak_power_speed", "governed_speed"}}) {
        if (both(small, large) && of(small) > of(large)) {
            known.refuse(small, fmt::format("it is more than {}", large),
                         "Check both values and their units.");
        }
    }
    if (both("kerb_mass", "payload") && sheet.knows("mass") &&
        std::abs(of("kerb_mass") + of("payload") - of("mass")) > 0.005 * of("mass")) {
        known.refuse("mass",
                     fmt::format("kerb_mass and payload come to {:.0f} kg", of("kerb_mass") + of("payload")),
                     "Give only two of the three.");
    }
    if (!both("peak_power", "peak_torque")) {
        return;
    }
    const double corner = of("peak_power") / of("peak_torque");
    const double highest =
        sheet.find("peak_power_speed").value_or(sheet.find("governed_speed").value_or(unlimited));
    const double lowest =
        sheet.knows("peak_torque_speed") ? sheet.known.at("peak_torque_speed").values.back() : 0;
    if (corner > 1.01 * highest || corner < 0.99 * lowest) {
        known.refuse(
            "peak_power",
            fmt::format("no engine has these peaks at these speeds: the peak torque would give the peak "
                        "power at {:.0f} rpm",
                        corner / rpm),
            "That speed must lie between peak_torque_speed and peak_power_speed. Check the units.");
    }
}

bool takes(const ProvingTest& test, const std::string& condition) {
    return std::ranges::count(test.takes, condition) > 0;
}

ProvingConditions read_conditions(const Section& target, const ProvingTest& test) {
    const std::size_t problems = target.problem_count();
    const bool speeds_up = takes(test, "over");
    const auto read = [&](const char* key, Quantity quantity, Range range, bool required) {
        return takes(test, key) && (target.has(key) || required)
                   ? std::optional(target.value(key, quantity, range))
                   : std::nullopt;
    };
    ProvingConditions conditions{
        .from = read("from", Quantity::speed, {speeds_up ? 0 : 0.2, speed_range.high}, !speeds_up),
        .over = read("over", Quantity::length, {1, 1e4}, false),
        .pedal = read("pedal", Quantity::number, {0.01, 1}, false)};
    conditions.to =
        read("to", Quantity::speed, speed_range, speeds_up ? !conditions.over : !takes(test, "pedal"));
    if (takes(test, "gear") && (target.has("gear") || test.takes.size() == 1)) {
        const int gear = target.whole("gear", {test.takes.size() == 1 ? 1.0 : 0.0, 32});
        conditions.gear = gear > 0 ? std::optional(gear) : std::nullopt;
    }
    if (target.problem_count() > problems || !conditions.to) {
        return conditions;
    }
    if (conditions.over) {
        target.refuse("over", "the run has both a speed and a distance to end at", "Keep either to or over.");
    } else if ((speeds_up ? 1 : -1) * (*conditions.to - conditions.from.value_or(0)) <= 0) {
        target.refuse(
            "to",
            fmt::format("it is not {} the speed that the test starts from", speeds_up ? "above" : "below"),
            "Check from and to.");
    }
    return conditions;
}

/// A tolerance in % is a share of the value, also for a grade.
double read_tolerance(const Section& target, const Node& table, const ProvingFigure& figure) {
    const auto written = std::ranges::find(table.children, "tolerance", &Node::key);
    if (!target.has("tolerance") || written->text.find('%') != std::string::npos) {
        return std::abs(figure.value) *
               target.value_or("tolerance", usual_tolerance, Quantity::number, {1e-5, 1});
    }
    const double tolerance = target.value("tolerance", figure.quantity, positive);
    if (written->is(Node::Type::number) ||
        split_number(written->text).value_or(WrittenNumber{}).rest.empty()) {
        target.refuse("tolerance", "it has no unit",
                      "Write a share of the value, such as \"2 %\", or an amount with its unit.");
    }
    return tolerance;
}

/// The test that a target names, or else that its own name begins with. Null after a problem.
const ProvingTest* read_test(const Section& target, const std::string& name) {
    const ProvingTest* named = nullptr;
    for (const ProvingTest& test : proving_tests()) {
        named = name == test.name || name.starts_with(test.name + "_") ? &test : named;
    }
    if (!target.has("test") && named != nullptr) {
        return named;
    }
    const std::size_t problems = target.problem_count();
    const std::size_t choice = target.choice("test", proving_test_names());
    return target.problem_count() == problems ? &proving_tests().at(choice) : nullptr;
}

void read_target(const Section& target, Node& table, std::vector<SpecTarget>& targets) {
    const ProvingTest* test = read_test(target, table.key);
    if (test == nullptr) {
        table.mark_all_read(); // which keys it may have depends on the test
        return;
    }
    const auto optional = [&](const char* key, Quantity quantity, Range range) {
        return target.has(key) ? std::optional(target.value(key, quantity, range)) : std::nullopt;
    };
    SpecTarget common{
        .origin = table.origin,
        .run = {test, read_conditions(target, *test)},
        .bound = static_cast<TargetBound>(target.choice("meet", {"exactly", "at_least", "at_most"}, 0)),
        .payload = optional("payload", Quantity::mass, {0, mass_range.high}),
        .friction = optional("friction", Quantity::number, friction_range)};
    std::vector<ProvingFigure> figures = test->figures;
    std::erase_if(figures, [&](const ProvingFigure& figure) { return !target.has(figure.name); });
    if (figures.empty()) {
        std::vector<std::string> names(test->figures.size());
        std::ranges::transform(test->figures, names.begin(), &ProvingFigure::name);
        target.refuse("test", "the target gives no result of the test " + test->name,
                      names.empty() ? "That test has none to tune to."
                                    : "Give one of: " + joined(names) + ".");
        static_cast<void>(read_tolerance(target, table, {.quantity = Quantity::time}));
    }
    for (const ProvingFigure& figure : figures) {
        const std::size_t problems = target.problem_count();
        const bool any_sign = figure.quantity == Quantity::angle || figure.name.ends_with("sinkage");
        common.name = figures.size() == 1 ? table.key : table.key + "." + figure.name;
        common.figure = figure;
        common.figure.value = target.value(figure.name, figure.quantity, any_sign ? any_value : positive);
        common.tolerance = read_tolerance(target, table, common.figure);
        if (target.problem_count() == problems && common.tolerance <= 0) {
            target.refuse(figure.name, "a share of 0 is no tolerance", "Give a tolerance with a unit.");
        } else if (figure.name == "grade" && common.figure.value > 3) {
            target.refuse(figure.name, "no slope is this steep",
                          "Write a grade with its sign, as in \"60 %\".");
        }
        targets.push_back(common);
    }
}

void read_test_ground(const Section& ground, SpecSheet& sheet) {
    if (ground.has("friction")) {
        sheet.ground.push_back(
            fmt::format("ground.friction={}", ground.value("friction", Quantity::number, friction_range)));
    }
    if (ground.has("air_density")) {
        sheet.ground.push_back(
            fmt::format("ground.air_density={}", ground.value("air_density", Quantity::density, {0.3, 2})));
    }
}

void read_class(const Section& root, SpecSheet& sheet) {
    if (!root.has("class")) {
        root.refuse("class", "the sheet names no vehicle to start from",
                    "Add class = \"NAME\" above the first table, with the vehicle file or the shipped "
                    "vehicle that is most "
                    "like yours: " +
                        joined(shipped_names(FileKind::vehicle)) + ".");
        return;
    }
    const std::size_t problems = root.problem_count();
    sheet.class_name = root.text("class");
    try {
        if (root.problem_count() == problems) {
            sheet.class_vehicle = load_vehicle_tree(sheet.class_name, root.origin("class"), sheet.files);
        }
    } catch (const BadInput& error) {
        root.refuse("class", error);
    }
}

} // namespace

std::string SpecTarget::title() const {
    return run.title() + (payload ? fmt::format(", with {:.0f} kg", *payload) : "") +
           (friction ? fmt::format(", on friction {:g}", *friction) : "");
}

std::string SpecTarget::wanted() const {
    return (bound == TargetBound::exactly    ? ""
            : bound == TargetBound::at_least ? "at least "
                                             : "at most ") +
           figure.shown();
}

std::optional<double> SpecSheet::find(std::string_view key) const {
    const auto found = known.find(key);
    return found == known.end() ? std::nullopt : std::optional(found->second.values.front());
}

SpecSheet read_spec_sheet(const std::string& name) {
    Loader loader;
    const auto content = std::make_shared<DocumentContent>();
    content->root = loader.load_named({.type = Node::Type::text, .text = name}, FileKind::spec);
    SpecSheet sheet{.path = loader.files().front(), .files = loader.files()};
    if (const Node* given = content->root.find("vehicle"); given != nullptr && given->is_section()) {
        sheet.given = content->root.take("vehicle").value_or(Node{});
    }
    const Document document(content);
    const Section root = document.root();
    sheet.description = root.text_or("description", "");
    read_class(root, sheet);
    static_cast<void>(root.section("vehicle")); // so that a slip for it is named
    read_known(root.section("known"), sheet);
    check_known(root.section("known"), sheet);
    read_test_ground(root.section("ground"), sheet);
    const Section targets = root.section("target");
    for (const std::string& key : targets.keys()) {
        if (const Section target = targets.section(key); targets.has_table(key)) {
            read_target(target, *content->root.find("target")->find(key), sheet.targets);
        }
    }
    document.finish();
    sheet.files.insert(sheet.files.end(), document.files().begin(), document.files().end());
    return sheet;
}

} // namespace driveloop
