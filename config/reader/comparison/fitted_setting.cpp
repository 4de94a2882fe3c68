#include "config/reader/comparison/fitted_setting.h"

#include "config/reader/toml/content.h"
#include "config/reader/toml/loader.h"
#include "io/text/strings.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>
#include <span>

namespace driveloop {
namespace {

struct WrittenValue {
    double number = 0;
    std::string unit;
};

std::optional<WrittenValue> written_value(const Node& node) {
    if (node.is(Node::Type::number)) {
        return WrittenValue{node.number, ""};
    }
    const auto parts = node.is(Node::Type::text) ? split_number(node.text) : std::nullopt;
    if (!parts || (!parts->rest.empty() && !quantity_of(parts->rest))) {
        return std::nullopt;
    }
    return WrittenValue{parse_digits(parts->digits, DecimalMark::usually_point, node.origin),
                        std::string(parts->rest)};
}

/// A list's entries are numbered from 1.
Node& find_node(Node& root, const std::string& key, const Origin& origin) {
    Node* node = &root;
    for (const std::string& part : split(key, '.')) {
        std::vector<std::string> names;
        names.reserve(node->children.size());
        for (const Node& child : node->children) {
            names.push_back(node->is(Node::Type::list) ? std::to_string(names.size() + 1) : child.key);
        }
        const auto found = std::ranges::find(names, part);
        if (found == names.end()) {
            const auto guess = nearest_name(part, names);
            throw BadInput(origin, fmt::format("the setup has no {} to fit", in_quotes(key)),
                           guess ? fmt::format("Did you mean {} in place of {}?", *guess, part)
                                 : "Name a key as --set does. If the file leaves it at its default, give it "
                                   "a value to start from.");
        }
        node = &node->children[static_cast<std::size_t>(found - names.begin())];
    }
    return *node;
}

/// Every number that these keys hold, in order.
std::vector<Node*> numbers_of(Node& root, const std::vector<std::string>& keys, const Origin& origin) {
    std::vector<Node*> numbers;
    for (const std::string& key : keys) {
        Node& node = find_node(root, key, origin);
        const auto items = node.is(Node::Type::list) ? std::span(node.children) : std::span(&node, 1);
        if (items.empty() ||
            !std::ranges::all_of(items, [](const Node& item) { return written_value(item).has_value(); })) {
            throw BadInput(origin, fmt::format("{} is not a number or a list of numbers", key),
                           "Name a number. Entries of a list count from 1, as in vehicle.body.cg.3.");
        }
        for (Node& item : items) {
            numbers.push_back(&item);
        }
    }
    return numbers;
}

/// A bound, in the unit of the value that it bounds.
double read_bound(const std::string& text, const std::string& unit, const Origin& origin) {
    const auto parts = split_number(text);
    const Quantity quantity =
        quantity_of(unit.empty() && parts ? parts->rest : std::string_view(unit)).value_or(Quantity::number);
    const double si = parse_quantity(text, quantity, origin);
    const Unit own = unit.empty() ? Unit{} : parse_unit(unit, quantity, origin);
    return parts && parts->rest == unit ? parse_digits(parts->digits, DecimalMark::usually_point, origin)
                                        : si * own.over / own.times - own.zero;
}

FittedSetting settle_bounds(const FitRequest& request, const std::vector<Node*>& numbers) {
    const auto [start, unit] = written_value(*numbers.front()).value_or(WrittenValue{});
    FittedSetting setting{request.name,
                          request.keys,
                          unit,
                          start,
                          std::min(start / 2, 2 * start),
                          std::max(start / 2, 2 * start)};
    if (!request.lowest.empty() || !request.highest.empty()) {
        setting.lowest = read_bound(request.lowest, unit, request.origin);
        setting.highest = read_bound(request.highest, unit, request.origin);
    }
    if (start == 0 && numbers.size() > 1) {
        throw BadInput(request.origin,
                       request.name + " begins with 0, so the rest cannot follow in proportion",
                       "Name one entry, as in vehicle.body.cg.3, or start from another value.");
    }
    if (setting.lowest >= setting.highest || start < setting.lowest || start > setting.highest) {
        throw BadInput(request.origin,
                       fmt::format("{} starts at {}, which leaves it no room from {:g} to {:g}", request.name,
                                   numbers.front()->text, setting.lowest, setting.highest),
                       "Give a lowest and a highest value on either side of it.");
    }
    return setting;
}

} // namespace

AdjustableSetup::AdjustableSetup(const Document& document, const std::vector<FitRequest>& requests)
    : tree_(parse_toml({"the fitted setup", document.to_toml()})) {
    Problems problems;
    std::set<const Node*> taken;
    for (const FitRequest& request : requests) {
        try {
            const std::vector<Node*> numbers = numbers_of(tree_, request.keys, request.origin);
            if (!std::ranges::all_of(numbers, [&](const Node* each) { return taken.insert(each).second; })) {
                problems.add(request.origin, request.name + " moves a number that is already being fitted",
                             "Name each number once.");
            }
            settings_.push_back(settle_bounds(request, numbers));
        } catch (const BadInput& error) {
            problems.add(error);
        }
    }
    problems.throw_if_any();
}

Node AdjustableSetup::adjusted(const std::vector<double>& values) const {
    Node tree = tree_;
    for (std::size_t i = 0; i < settings_.size(); ++i) {
        const std::vector<Node*> numbers = numbers_of(tree, settings_[i].keys, {});
        for (Node* node : numbers) {
            const auto [old, unit] = written_value(*node).value_or(WrittenValue{});
            node->number = node == numbers.front() ? values[i] : old * values[i] / settings_[i].start;
            node->type = unit.empty() ? Node::Type::number : Node::Type::text;
            node->text = fmt::format("{}{}{}", node->number, unit.empty() ? "" : " ", unit);
        }
    }
    return tree;
}

ComparisonSettings AdjustableSetup::read(const std::vector<double>& values) const {
    return read_comparison(Document(std::make_shared<DocumentContent>(
        DocumentContent{Loader().resolve(adjusted(values), FileKind::comparison)})));
}

std::string AdjustableSetup::to_toml(const std::vector<double>& values) const {
    return write_toml(adjusted(values));
}

} // namespace driveloop
