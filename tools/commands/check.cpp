#include "config/reader/key_listing.h"
#include "io/text/strings.h"
#include "tools/check/file_check.h"
#include "tools/cli/setup_options.h"

#include <nlohmann/json.hpp>

#include <iostream>

namespace driveloop {
namespace {

using Json = nlohmann::ordered_json;

struct Options {
    std::vector<std::string> files;
    SetupRequest setup;
    bool keys = false;
    bool json = false;
};

Json json_of(const FileCheck& check) {
    Json problems = Json::array();
    for (const Problem& problem : check.problems) {
        problems.push_back({{"file", problem.origin.file},
                            {"line", problem.origin.line},
                            {"cause", problem.cause},
                            {"remedy", problem.remedy}});
    }
    return {{"file", check.name},
            {"kind", check.kind},
            {"ok", check.problems.empty()},
            {"summary", check.summary},
            {"problems", problems}};
}

void print_problems(const FileCheck& check) {
    for (const Problem& problem : check.problems) {
        std::cerr << to_string(problem) << '\n';
    }
    if (!check.kind.empty()) {
        const std::size_t count = check.problems.size();
        std::cerr << check.name << ": " << check.kind << ", " << count
                  << (count == 1 ? " problem\n" : " problems\n");
    }
}

/// A vehicle, ground or rig is read as that table of a scenario.
KeyForms keys_of(const FileCheck& check, const KeyListing& listing) {
    const bool part = check.kind == "vehicle" || check.kind == "ground" || check.kind == "rig";
    return listing.keys(part ? check.kind + "." : "");
}

ExitStatus check_all(const Options& options) {
    bool ok = true;
    Json files = Json::array();
    for (const std::string& name : options.files) {
        const KeyListing listing;
        const FileCheck check = check_file(name, options.setup);
        const KeyForms keys = options.keys ? keys_of(check, listing) : KeyForms();
        files.push_back(json_of(check));
        if (options.keys) {
            files.back()["keys"] = keys;
        }
        if (!check.problems.empty()) {
            ok = false;
            print_problems(check);
        } else if (!options.json) {
            std::cout << name << ": " << check.kind << ", ok\n  "
                      << replaced(trimmed(check.summary), "\n", "\n  ") << '\n';
            for (const auto& [key, form] : keys) {
                std::cout << "    " << key << (form.empty() ? "" : ": ") << form << '\n';
            }
        }
    }
    if (options.json) {
        const Json report{{"kind", "check"}, {"version", 1}, {"ok", ok}, {"files", files}};
        std::cout << report.dump(2, ' ', false, Json::error_handler_t::replace) << '\n';
    }
    return ok ? ExitStatus::done : ExitStatus::bad_input;
}

} // namespace

void declare_check(const Command& program) {
    const auto options = std::make_shared<Options>();
    const Command check = program.subcommand("check", "Say what a file holds, or where and why it is wrong");
    check.option("files", options->files, "Settings, CSV and terrain files, recordings or shipped names");
    check.require("files");
    declare_setup_options(check, options->setup);
    check.flag("--keys", options->keys, "List every key that was looked for in each file, with its unit");
    check.flag("--json", options->json, "Print the report as JSON");
    check.footer("Each file is tried together with the vehicle, ground and rig that the flags give.\n"
                 "Example:\n  driveloop check my_truck.toml udds.csv drive.mcap");
    check.action([options] { return check_all(*options); });
}

} // namespace driveloop
