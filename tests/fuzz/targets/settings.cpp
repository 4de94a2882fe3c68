// Every kind of TOML file, with the files that it names, as far as `driveloop check` takes it.

#include "config/reader/campaign/campaign_runs.h"
#include "config/reader/kind_of_file.h"
#include "tests/fuzz/targets/parsers.h"
#include "tools/check/file_check.h"

#include <algorithm>

namespace driveloop::fuzz {
namespace {

/// `check` would load every run.
void read_first_run(const std::string& path) {
    const CampaignSettings campaign = read_campaign(path);
    for (const CampaignRun& run : expand(campaign)) {
        select_runs({run}, {{run.label.name()}});
        load_setup(setup_of(run, {}));
        break;
    }
}

/// A file that is named from the seed's folder goes along as a further part.
void take_along(Parts& seed, const std::string& named_in, const std::string& folder,
                const std::string& name) {
    if (const std::size_t at = seed.front().bytes.find(named_in + name); at != std::string::npos) {
        seed.front().bytes.erase(at, named_in.size());
        seed.push_back(files_in(folder, name).at(0).front());
    }
}

void add_quoted(const std::vector<Parts>& files, std::string_view open, std::string_view close,
                std::vector<Parts>& all) {
    for (const Parts& file : files) {
        const std::string& text = file.front().bytes;
        for (std::size_t at = text.find(open); at != std::string::npos; at = text.find(open, at)) {
            const std::size_t start = at + open.size();
            const std::string quoted = text.substr(start, text.find(close, start) - start);
            at = start + quoted.size() + close.size();
            if (quoted.find(" = ") != std::string::npos) {
                all.push_back({{"a.toml", quoted}});
                all.push_back({{"a.toml", "extends = 'truck'\n" + quoted}});
            }
        }
    }
}

} // namespace

void read_settings(const Parts& parts) {
    const std::string path = write_files(parts);
    if (kind_of_file(path) == FileKind::campaign) {
        read_first_run(path);
    } else if (FileCheck check = check_file(path, {}); !check.problems.empty()) {
        throw BadInput(std::move(check.problems));
    }
}

std::vector<Parts> settings_seeds() {
    std::vector<Parts> all;
    for (const std::string folder : {"vehicles", "grounds", "rigs", "scenarios", "scenarios/lessons", "specs",
                                     "campaigns", "templates"}) {
        std::ranges::move(files_in("config/" + folder, ".toml"), std::back_inserter(all));
    }
    for (Parts& seed : all) {
        take_along(seed, "../dbc/", "config/dbc", "bench.dbc");
        take_along(seed, "common/", "config/scenarios/lessons/common", "school.toml");
    }
    all.push_back({{"a.toml", "extends = 'car'\naxle.1.tyre = 'b'\n"
                              "[tyre.b]\nmodel = 'magic_formula'\nfile = 'sample_tyre.tir'\n"},
                   files_in("tests/support", ".tir").at(0).front()});
    return all;
}

/// The manual and the system tests have keys that no shipped file has.
std::vector<Parts> settings_hints() {
    std::vector<Parts> all;
    add_quoted(files_in("docs", ".md"), "```toml\n", "```", all);
    add_quoted(files_in("tests/system", ".py"), R"(""")", R"(""")", all);
    return all;
}

} // namespace driveloop::fuzz
