#include "config/reader/shipped.h"
#include "io/files/stored_file.h"
#include "io/text/strings.h"
#include "io/text/text_file.h"
#include "tools/cli/command.h"
#include "tools/run/output_paths.h"

#include <algorithm>
#include <filesystem>
#include <iostream>

namespace driveloop {
namespace {

struct Options {
    std::string kind;
    std::string file;
    std::string from;
    bool force = false;
};

/// A shipped file, which is commented already, or a template that shows the keys which shipped ones leave
/// out.
std::string source_path(const Options& options) {
    const std::vector<std::string> kinds{"vehicle",  "ground", "rig",        "scenario", "lesson",
                                         "campaign", "spec",   "comparison", "inputs",   "cycle"};
    const std::string word = lower_case(options.kind);
    if (std::ranges::count(kinds, word) == 0) {
        throw BadInput({"driveloop new"}, in_quotes(options.kind) + " is not a kind of file that can be made",
                       "Give the kind first, then the file's name. The kinds are " + joined(kinds) + ".");
    }
    if (word == "lesson") {
        return options.from.empty() ? shipped_folder() + "/templates/lesson.toml"
                                    : locate(FileKind::scenario, options.from, options.from, {"--from"});
    }
    const auto* kind = std::ranges::find(file_kinds, word, [](FileKind each) { return to_string(each); });
    const std::string from = options.from.empty() && word == "vehicle" ? "car" : options.from;
    if (from.empty()) {
        return shipped_folder() + "/templates/" + word + (kind == file_kinds.end() ? ".csv" : ".toml");
    }
    if (kind == file_kinds.end()) {
        throw BadInput({"--from"}, "no " + word + " files are shipped", "Leave out --from.");
    }
    return locate(*kind, from, from, {"--from"});
}

/// A path in a file is relative to that file, so a copy must say where the original's neighbours are.
std::string with_whole_paths(const TextFile& source) {
    namespace fs = std::filesystem;
    const fs::path folder = fs::absolute(source.name).parent_path();
    const std::string opening = "= \"";
    std::string text = source.text;
    for (std::size_t at = text.find(opening); at != std::string::npos; at = text.find(opening, at)) {
        at += opening.size();
        const std::string value = text.substr(at, text.find_first_of("\"\n", at) - at);
        const fs::path file = (folder / value).lexically_normal();
        const std::size_t mark = text.find_last_of("#\n", at - 1);
        const bool in_comment = mark != std::string::npos && text[mark] == '#';
        if (std::error_code ignored;
            !in_comment && file.has_extension() && fs::is_regular_file(file, ignored)) {
            text.replace(at, value.size(), replaced(replaced(file.string(), "\\", "\\\\"), "\"", "\\\""));
        }
    }
    return text;
}

ExitStatus make_file(const Options& options) {
    const std::string text = with_whole_paths(read_text_file(source_path(options), 4 * mebibyte));
    if (options.file.empty() || options.file == "-") {
        std::cout << text;
        return ExitStatus::done;
    }
    refuse_to_replace(options.file, options.force);
    store_file(options.file, text);
    std::cout << "Wrote " << options.file << ". Edit it, then run: driveloop check " << options.file << '\n';
    return ExitStatus::done;
}

} // namespace

void declare_new(const Command& program) {
    const auto options = std::make_shared<Options>();
    const Command command = program.subcommand("new", "Write a commented file to start from");
    command.option("kind", options->kind,
                   "vehicle, ground, rig, scenario, lesson, campaign, spec, comparison, inputs or cycle");
    command.require("kind");
    command.option("file", options->file, "The file to write (default: standard output)");
    command.option("--from", options->from, "Start from this shipped file (default for a vehicle: car)");
    command.flag("--force", options->force, "Replace the file if it exists");
    command.footer("Example:\n  driveloop new vehicle my_truck.toml --from truck");
    command.action([options] { return make_file(*options); });
}

} // namespace driveloop
