#include "config/reader/campaign/campaign.h"

#include "config/reader/toml/content.h"
#include "config/reader/toml/loader.h"
#include "io/text/numbers.h"
#include "io/text/strings.h"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>

namespace driveloop {
namespace {

constexpr std::array named_files{"scenario", "vehicle", "ground", "rig"};
/// A scenario's tables that a campaign may write without `set.` before them.
constexpr std::array shared_tables{"parameter", "fault", "measure", "check"};
constexpr int most_cases = 10000;
constexpr std::size_t most_cases_in_all = 100'000;
constexpr std::size_t longest_swept_text = 256; // bytes of a key or a unit, which each case repeats

/// What all of a campaign's tables share, so that its limits hold for the whole.
struct CampaignTotals {
    Loader loader;
    std::size_t cases = 0;
};

/// A table of the campaign, both as a section that keeps count of its keys and as the nodes that were
/// written, since settings for the runs are passed on unread.
struct CampaignTable {
    Section section;
    Node* node;
    CampaignTotals* totals;

    [[nodiscard]] CampaignTable table(const std::string& key) const {
        Node* inner = node != nullptr ? node->find(key) : nullptr;
        return {section.section(key), inner != nullptr && inner->is(Node::Type::table) ? inner : nullptr,
                totals};
    }

    /// A copy that is still unread, so that a run reports the keys in it that it does not know.
    [[nodiscard]] std::optional<Node> take(const std::string& key) const {
        if (!section.has(key)) {
            return std::nullopt;
        }
        Node copy = *node->find(key);
        node->find(key)->mark_all_read();
        return copy;
    }
};

std::optional<FileKind> part_named(const std::string& key) {
    const auto* kind = std::ranges::find(scenario_parts, key, [](FileKind each) { return to_string(each); });
    return kind == scenario_parts.end() ? std::nullopt : std::optional(*kind);
}

/// Adds one change for each value under `node`. A vehicle, ground or rig that extends another is one change.
void flatten(Node node, std::vector<std::string> tables, Loader& loader, std::vector<Override>& changes) {
    if (const auto part = tables.empty() ? part_named(node.key) : std::nullopt;
        part && node.find("extends") != nullptr) {
        changes.push_back({{}, loader.resolve(std::move(node), part)});
    } else if (node.is_section()) {
        tables.push_back(node.key);
        for (Node& child : node.children) {
            flatten(std::move(child), tables, loader, changes);
        }
    } else {
        // "start.speed" in quotes is one key to TOML, but means the same as without them.
        std::ranges::copy(split(node.key, '.'), std::back_inserter(tables));
        node.key = tables.back();
        tables.pop_back();
        changes.push_back({std::move(tables), std::move(node)});
    }
}

void add_changes(const CampaignTable& table, Node node, std::vector<Override>& changes) {
    try {
        flatten(std::move(node), {}, table.totals->loader, changes);
    } catch (const BadInput& error) {
        table.section.refuse("", error);
    }
}

std::vector<Override> read_changes(const CampaignTable& table) {
    std::vector<Override> changes;
    for (const std::string& key : table.section.keys()) {
        add_changes(table, table.take(key).value_or(Node{}), changes);
    }
    return changes;
}

std::string label_of(const Node& value) {
    std::vector<std::string> items(value.children.size());
    std::ranges::transform(value.children, items.begin(), label_of);
    return value.is_scalar() ? value.text : "[" + joined(items, " ") + "]";
}

/// `count` values from `from` to `to`, both included, in the unit that they are written in.
std::vector<Node> read_even_steps(const Section& sweep) {
    const std::size_t problems = sweep.problem_count();
    const std::string from = sweep.text("from");
    const std::string to = sweep.text("to");
    const int count = sweep.whole("count", {2, most_cases});
    const auto first = split_number(from);
    const auto last = split_number(to);
    if (sweep.problem_count() > problems) {
        return {};
    }
    if (!first || !last || first->rest != last->rest || from.size() > longest_swept_text) {
        sweep.refuse("to", fmt::format("a sweep cannot go from {} to {}", in_quotes(from), in_quotes(to)),
                     "Give two numbers, in the same unit.");
        return {};
    }
    const Origin origin = sweep.origin("from");
    const double low = parse_digits(first->digits, DecimalMark::usually_point, origin);
    const double high = parse_digits(last->digits, DecimalMark::usually_point, sweep.origin("to"));
    std::vector<Node> values;
    for (int i = 0; i < count; ++i) {
        const double value = (low * (count - 1 - i) + high * i) / (count - 1);
        values.push_back({.type = Node::Type::text,
                          .origin = origin,
                          .text = std::string(trimmed(fmt::format("{:.10g} {}", value, first->rest)))});
    }
    return values;
}

std::vector<SweepCase> cases_of(const CampaignTable& table, const std::string& key,
                                std::vector<Node> values) {
    table.totals->cases += values.size();
    if (table.totals->cases > most_cases_in_all) {
        table.section.refuse("", fmt::format("the sweeps have more than {} values in all", most_cases_in_all),
                             "Try fewer, or make several campaigns of it.");
        return {};
    }
    std::vector<SweepCase> cases;
    for (Node& value : values) {
        if (value.is(Node::Type::table)) {
            table.section.refuse("", BadInput(value.origin, "a table in a list has no name to report it by",
                                              "Write each as a case, such as [sweep.load.empty]."));
        }
        cases.push_back({.name = label_of(value)});
        value.key = key;
        add_changes(table, std::move(value), cases.back().changes);
    }
    return cases;
}

std::vector<SweepCase> read_swept_key(const CampaignTable& sweep) {
    const std::string key = sweep.section.text("key");
    if (key.size() > longest_swept_text) {
        sweep.section.refuse("key", in_quotes(key) + " is too long to be a key", "Name one, as start.speed.");
        return {};
    }
    if (const auto values = sweep.take("values")) {
        return cases_of(sweep, key, values->is(Node::Type::list) ? values->children : std::vector{*values});
    }
    if (!sweep.section.has("from") && !sweep.section.has("to") && !sweep.section.has("count")) {
        return {};
    }
    try {
        return cases_of(sweep, key, read_even_steps(sweep.section));
    } catch (const BadInput& error) {
        sweep.section.refuse("from", error);
        return {};
    }
}

std::vector<SweepCase> read_named_cases(const CampaignTable& sweep, const std::string& name) {
    std::vector<SweepCase> cases;
    for (const std::string& key : sweep.section.keys()) {
        if (sweep.section.has_table(key)) {
            cases.push_back({key, read_changes(sweep.table(key))});
        } else {
            sweep.section.refuse(key,
                                 fmt::format("sweep.{}.{} is neither a case nor a key of a sweep", name, key),
                                 R"(Write [sweep.speed] with key = "start.speed" and values = [...], or a )"
                                 "table of settings for each case, such as [sweep.surface.ice].");
        }
    }
    return cases;
}

CampaignSweep read_sweep(const CampaignTable& sweeps, const std::string& name) {
    const CampaignTable sweep = sweeps.table(name);
    const auto has_value = [&](const char* key) {
        return sweep.section.has(key) && !sweep.section.has_table(key);
    };
    const bool of_one_key = std::ranges::any_of(std::array{"key", "values", "count"}, has_value);
    return {name, sweeps.section.origin(name),
            of_one_key ? read_swept_key(sweep) : read_named_cases(sweep, name)};
}

void check_cases(const Section& suite, const CampaignSweep& sweep) {
    if (sweep.cases.empty() && suite.problem_count() == 0) {
        suite.refuse("", BadInput(sweep.origin, "the sweep " + sweep.name + " has nothing to try",
                                  "Give it values, or from, to and count, or a table for each case."));
    }
    std::set<std::string> seen;
    for (const SweepCase& each : sweep.cases) {
        if (!seen.insert(each.name).second) {
            suite.refuse("",
                         BadInput(sweep.origin,
                                  fmt::format("the sweep {} has {} twice", sweep.name, in_quotes(each.name)),
                                  "Remove one. To repeat a run with other noise, sweep run.seed."));
        }
    }
}

CampaignSuite read_suite(const CampaignTable& table, const std::string& name) {
    CampaignSuite suite{.name = name};
    for (const char* key : named_files) {
        if (auto node = table.take(key); node && node->is(Node::Type::list)) {
            suite.sweeps.push_back({key, node->origin, cases_of(table, key, node->children)});
        } else if (node) {
            add_changes(table, std::move(*node), suite.changes);
        }
    }
    for (const char* key : shared_tables) {
        if (auto node = table.take(key)) {
            add_changes(table, std::move(*node), suite.changes);
        }
    }
    std::ranges::move(read_changes(table.table("set")), std::back_inserter(suite.changes));
    const CampaignTable sweeps = table.table("sweep");
    for (const std::string& key : sweeps.section.keys()) {
        suite.sweeps.push_back(read_sweep(sweeps, key));
    }
    for (const CampaignSweep& sweep : suite.sweeps) {
        check_cases(table.section, sweep);
    }
    for (const std::string& text : table.section.texts("exclude")) {
        suite.excluded.push_back({text, table.section.origin("exclude")});
    }
    return suite;
}

} // namespace

CampaignSettings read_campaign(const std::string& name) {
    const std::string path = locate(FileKind::campaign, name, name, {"driveloop test"});
    const auto content =
        std::make_shared<DocumentContent>(DocumentContent{Loader().load(path, FileKind::campaign)});
    const Document document(content);
    CampaignTotals totals;
    const CampaignTable root{document.root(), &content->root, &totals};

    CampaignSettings campaign{.path = path,
                              .name = std::filesystem::path(path).stem(),
                              .description = root.section.text_or("description", ""),
                              .common = read_suite(root, ""),
                              .retries = root.section.whole_or("retries", 0, {0, 100}),
                              .plotted = {"body.speed", "wheel.*.slip"}};
    if (root.section.has("plot")) {
        campaign.plotted = root.section.texts("plot");
        campaign.plotted_origin = root.section.origin("plot");
    }
    const CampaignTable suites = root.table("suite");
    for (const std::string& key : suites.section.keys()) {
        campaign.suites.push_back(read_suite(suites.table(key), key));
    }
    if (campaign.suites.empty()) {
        campaign.suites.emplace_back();
    }
    document.finish();
    return campaign;
}

} // namespace driveloop
