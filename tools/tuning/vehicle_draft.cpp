#include "tools/tuning/vehicle_draft.h"

#include "config/reader/toml/content.h"
#include "config/reader/toml/loader.h"
#include "config/reader/toml/override.h"
#include "io/text/strings.h"
#include "rt_core/math/scalar.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

namespace driveloop {
namespace {

class KeyPattern {
public:
    explicit KeyPattern(const std::string& text)
        : whole_(text.starts_with('.')),
          parts_(split(text.substr(0, text.find('[')).substr(whole_ ? 1 : 0), '.')) {
        if (text.ends_with(']')) {
            item_ = static_cast<std::size_t>(text[text.size() - 2] - '0');
        }
    }

    /// Calls `visit` with each key that matches and its value.
    template <typename Table, typename Visit>
    void find(Table& table, const Visit& visit, const std::string& prefix = "") const {
        for (auto& child : table.children) {
            if (child.is_section()) {
                find(child, visit, prefix + child.key + ".");
            } else if (matches(prefix, child.key)) {
                visit(prefix + child.key, child);
            }
        }
    }

    /// Calls `visit` with each of a value's scalars that the pattern means.
    template <typename Value, typename Visit>
    void scalars(Value& value, const Visit& visit) const {
        if (value.is_scalar()) {
            visit(value);
        }
        for (std::size_t i = 0; value.is(Node::Type::list) && i < value.children.size(); ++i) {
            if (!value.children[i].is_scalar() || item_.value_or(i) == i) {
                scalars(value.children[i], visit);
            }
        }
    }

private:
    [[nodiscard]] bool matches(const std::string& prefix, const std::string& key) const {
        if (parts_.back() != key && parts_.back() != "*") {
            return false;
        }
        const std::vector<std::string> names = split(prefix + key, '.');
        const auto fits = [](const std::string& part, const std::string& name) {
            return part == "*" || part == name;
        };
        return (whole_ ? names.size() == parts_.size() : names.size() >= parts_.size()) &&
               std::equal(parts_.rbegin(), parts_.rend(), names.rbegin(), fits);
    }

    bool whole_;
    std::vector<std::string> parts_;
    std::optional<std::size_t> item_;
};

/// Not a unit at the head of a table, nor the name of a file.
bool holds_number(const Node& scalar) {
    return scalar.is(Node::Type::number) || (scalar.is(Node::Type::text) && split_number(scalar.text) &&
                                             !lower_case(scalar.text).ends_with(".csv"));
}

void write_number(Node& scalar, double value, std::string_view unit) {
    const std::string digits = draft_number(value);
    scalar.type = unit.empty() ? Node::Type::number : Node::Type::text;
    scalar.number = parse_digits(digits, DecimalMark::point, {});
    scalar.text = unit.empty() ? digits : fmt::format("{} {}", digits, unit);
}

void blame(Node& value, const Origin& origin) {
    value.origin = origin.file.empty() ? value.origin : origin;
    for (Node& child : value.children) {
        blame(child, origin);
    }
}

void merge_into(Node& base, Node given, const std::string& prefix, std::vector<std::string>& keys) {
    for (Node& child : given.children) {
        const std::string key = prefix + child.key;
        if (!child.is_section()) {
            keys.push_back(key);
            base.put(std::move(child));
            continue;
        }
        Node* old = base.find(child.key);
        Node& table =
            old != nullptr && old->is_section() ? *old : base.put({.key = child.key, .origin = child.origin});
        merge_into(table, std::move(child), key + ".", keys);
    }
}

/// A key's line as the writer of settings has it, with each row of a long table on a line of its own.
std::string line_of(const Node& value, const std::string& comment) {
    constexpr std::size_t widest = 84;
    const std::string line = replaced(write_toml({.children = {value}}), "\n", "");
    if (line.size() <= widest || !value.is(Node::Type::list) || value.children.front().is_scalar()) {
        return fmt::format("{:<43} # {}\n", line, comment);
    }
    const std::size_t open = line.find(" = [") + 4;
    return fmt::format("{:<43} # {}\n    {},\n]\n", line.substr(0, open), comment,
                       replaced(line.substr(open, line.size() - open - 1), "], [", "],\n    ["));
}

} // namespace

std::string to_string(ValueSource source) {
    constexpr std::array names{"assumed", "given", "fitted"};
    return names.at(static_cast<std::size_t>(source));
}

std::string draft_number(double value) {
    return std::abs(value) >= 99999 ? fmt::format("{:.0f}", value)
                                    : fmt::format("{:.5g}", std::abs(value) < 1e-9 ? 0 : value);
}

std::string torque_table(const std::vector<double>& speeds, const std::vector<double>& torques) {
    std::string text = "[[rpm, Nm]";
    for (std::size_t row = 0; row < speeds.size(); ++row) {
        text += fmt::format(", [{}, {}]", draft_number(speeds[row] / rpm), draft_number(torques[row]));
    }
    return text + "]";
}

std::vector<std::string> VehicleDraft::keys(const std::string& pattern) const {
    std::vector<std::string> found;
    KeyPattern(pattern).find(tree_, [&](const std::string& key, const Node&) { found.push_back(key); });
    return found;
}

std::vector<double> VehicleDraft::values(const std::string& pattern, Quantity quantity) const {
    std::vector<double> found;
    const KeyPattern wanted(pattern);
    wanted.find(tree_, [&](const std::string&, const Node& value) {
        wanted.scalars(value, [&](const Node& scalar) {
            if (holds_number(scalar)) {
                found.push_back(read_quantity(scalar, quantity, any_value));
            }
        });
    });
    return found;
}

std::string VehicleDraft::text(const std::string& key) const {
    std::string found;
    KeyPattern("." + key).find(tree_, [&](const std::string&, const Node& value) { found = value.text; });
    return found;
}

void VehicleDraft::lay_over(Node given) {
    if (const auto names = given.take("remove")) {
        remove_keys(tree_, *names);
    }
    std::vector<std::string> keys;
    merge_into(tree_, std::move(given), "", keys);
    for (const std::string& key : keys) {
        marks_[key] = {{ValueSource::given}};
        fixed_.insert(key);
    }
}

void VehicleDraft::add_mark(const std::string& key, const ValueMark& mark) {
    std::vector<ValueMark>& marks = marks_[key];
    if (std::ranges::count(marks, mark.note, &ValueMark::note) == 0) {
        marks.push_back(mark);
    }
}

void VehicleDraft::set(const std::string& key, const std::string& value, const ValueMark& mark) {
    if (!is_fixed(key)) {
        Override setting = parse_override(key + "=" + value);
        blame(setting.value, mark.origin.file.empty() ? tree_.origin : mark.origin);
        apply_override(tree_, std::move(setting));
        marks_[key] = {mark};
    }
}

void VehicleDraft::remove(const std::string& key) {
    if (!is_fixed(key) && has("." + key)) {
        remove_keys(tree_, {.type = Node::Type::text, .text = key});
    }
}

void VehicleDraft::change(const std::string& pattern, const ValueMark& mark,
                          const std::function<bool(Node&)>& edit) {
    const KeyPattern wanted(pattern);
    wanted.find(tree_, [&](const std::string& key, Node& value) {
        bool changed = false;
        wanted.scalars(value, [&](Node& scalar) {
            changed = (!is_fixed(key) && holds_number(scalar) && edit(scalar)) || changed;
        });
        if (changed) {
            add_mark(key, mark);
            blame(value, mark.origin);
        }
    });
}

void VehicleDraft::scale(const std::string& pattern, double factor, const ValueMark& mark) {
    if (std::abs(factor - 1) < 1e-7 && mark.source == ValueSource::assumed) {
        return;
    }
    change(pattern, mark, [&](Node& scalar) {
        const auto written = scalar.is(Node::Type::text) ? split_number(scalar.text) : std::nullopt;
        const double value = written
                                 ? parse_digits(written->digits, DecimalMark::usually_point, scalar.origin)
                                 : scalar.number;
        write_number(scalar, factor * value, std::string(written ? written->rest : ""));
        return true;
    });
}

void VehicleDraft::rewrite(const std::string& pattern, Quantity quantity, const std::string& unit,
                           const std::function<double(double)>& change_value, const ValueMark& mark) {
    const double one = unit.empty() ? 1 : parse_unit(unit, quantity, {}).to_si(1);
    change(pattern, mark, [&](Node& scalar) {
        const double old = read_quantity(scalar, quantity, any_value);
        const double value = change_value(old);
        const bool changed = std::abs(value - old) > 1e-7 * std::abs(old) + 1e-9;
        if (changed) {
            write_number(scalar, value / one, unit);
        }
        return changed || mark.source != ValueSource::assumed;
    });
}

/// The strongest claim leads, and the notes of all that touched the value follow.
std::string VehicleDraft::comment_on(const std::string& key) const {
    const auto found = marks_.find(key);
    if (found == marks_.end()) {
        return "assumed " + note_;
    }
    const ValueSource source = std::ranges::max(found->second, {}, &ValueMark::source).source;
    std::vector<std::string> notes;
    for (const ValueMark& mark : found->second) {
        if (mark.source == source && !mark.note.empty()) {
            notes.push_back(mark.note);
        }
    }
    return std::string(trimmed(to_string(source) + " " + joined(notes, "; ")));
}

void VehicleDraft::write_table(const Node& table, const std::string& name, const std::string& header,
                               std::string& text) const {
    if (!header.empty() &&
        (table.children.empty() || !std::ranges::all_of(table.children, &Node::is_section))) {
        text += "\n[" + header + "]\n";
    }
    for (const Node& child : table.children) {
        const bool heading =
            name.empty() && (child.key == "kind" || child.key == "version" || child.key == "description");
        if (!child.is_section() && !heading) {
            std::string comment = comment_on(name + child.key);
            std::ranges::replace_if(comment, [](unsigned char letter) { return letter < ' '; }, ' ');
            text += line_of(child, comment);
        }
    }
    for (const Node& child : table.children) {
        if (child.is_section()) {
            const std::string line =
                write_toml({.children = {{.type = Node::Type::number, .key = child.key}}});
            write_table(child, name + child.key + ".",
                        (header.empty() ? "" : header + ".") + line.substr(0, line.rfind(" = ")), text);
        }
    }
}

std::string VehicleDraft::to_toml(const std::vector<std::string>& heading,
                                  const std::filesystem::path& folder,
                                  const std::vector<std::string>& files) const {
    VehicleDraft moved = *this;
    KeyPattern("*").find(moved.tree_, [&](const std::string&, Node& value) {
        if (value.is(Node::Type::text) && std::ranges::count(files, value.as_path()) > 0) {
            value.text = std::filesystem::proximate(value.as_path(), folder.empty() ? "." : folder).string();
        }
    });
    std::string text =
        write_toml({.children = {{.type = Node::Type::text, .key = "kind", .text = "vehicle"},
                                 {.type = Node::Type::number, .key = "version", .text = "1"},
                                 {.type = Node::Type::text, .key = "description", .text = heading.front()}}});
    text += '\n';
    for (std::string line : std::vector(heading.begin() + 1, heading.end())) {
        std::ranges::replace_if(line, [](unsigned char letter) { return letter < ' '; }, ' ');
        text += "# " + line + '\n';
    }
    moved.write_table(moved.tree_, "", "", text);
    return text;
}

} // namespace driveloop
