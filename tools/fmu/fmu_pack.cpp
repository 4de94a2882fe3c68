#include "tools/fmu/fmu_pack.h"

#include "config/reader/installation.h"
#include "config/reader/toml/node.h"
#include "config/reader/world_reader.h"
#include "io/files/signal_selection.h"
#include "io/files/source_files.h"
#include "io/files/stored_file.h"
#include "io/text/strings.h"
#include "tools/campaign/results.h"
#include "tools/fmu/model_description.h"
#include "tools/run/output_paths.h"

#include <fmt/format.h>
#include <zip.h>

#include <algorithm>
#include <cctype>
#include <filesystem>

namespace driveloop {
namespace {

namespace fs = std::filesystem;

constexpr const char* needs =
    "The library in binaries/linux64 is linked to shared libraries of the Linux system that\n"
    "made this unit. Running ldd on it lists them, and shows any that are missing.\n";

/// A recording holds only the path of a large terrain file, but a unit is given to other people.
void carry_large_files(Node& node) {
    if (node.is_carried_file() && SourceFiles::is_manifest(node.children[1].text)) {
        SourceFiles files = SourceFiles::from_manifest(node.children[0].text, node.children[1].text);
        files.carry_all();
        node.children[1].text = files.manifest();
    }
    std::ranges::for_each(node.children, carry_large_files);
}

std::string identifier_of(const fs::path& path) {
    std::string name = path.stem();
    std::ranges::replace_if(name, [](unsigned char c) { return std::isalnum(c) == 0; }, '_');
    return std::isalpha(static_cast<unsigned char>(name.front())) != 0 ? name : "unit_" + name;
}

std::string guid_of(const std::string& text) {
    const std::string first = fingerprint_of(text);
    const std::string second = fingerprint_of(first + text);
    return fmt::format("{{{}-{}-{}-{}-{}}}", first.substr(0, 8), first.substr(8, 4), first.substr(12),
                       second.substr(0, 4), second.substr(4));
}

std::vector<SignalId> exposed_signals(const SignalTable& table, const std::string& asked) {
    std::vector<SignalId> signals = select_signals(table, asked.empty() ? "*" : asked);
    std::erase(signals, table.id("safety.trip")); // it is for devices to report their faults
    return signals;
}

/// The archive takes the file's place only once it is whole. The texts must live until then.
void write_archive(const std::string& path, const std::vector<std::pair<std::string, std::string>>& entries) {
    constexpr zip_uint32_t quick = 3;
    zip_t* archive = zip_open(path.c_str(), ZIP_CREATE | ZIP_TRUNCATE, nullptr);
    const auto add = [&](const auto& entry) {
        zip_source_t* source = zip_source_buffer(archive, entry.second.data(), entry.second.size(), 0);
        const zip_int64_t index = zip_file_add(archive, entry.first.c_str(), source, 0);
        if (index < 0) {
            zip_source_free(source);
        }
        return index >= 0 && zip_set_file_compression(archive, static_cast<zip_uint64_t>(index),
                                                      ZIP_CM_DEFLATE, quick) == 0;
    };
    if (archive == nullptr || !std::ranges::all_of(entries, add) || zip_close(archive) != 0) {
        const std::string why = archive != nullptr ? zip_strerror(archive) : "it cannot be opened";
        zip_discard(archive);
        throw BadInput({path}, "cannot be written: " + why,
                       "Choose a folder that has room, and that you can write to.");
    }
}

} // namespace

std::string pack_fmu(const FmuRequest& request) {
    if (!lower_case(request.path).ends_with(".fmu")) {
        throw BadInput({"driveloop fmu"}, in_quotes(request.path) + " does not end in .fmu",
                       "Name the file to write, as in: driveloop fmu truck.fmu --vehicle truck");
    }
    const Document document = load_setup(request.setup);
    const WorldSettings world = read_world(document.root());
    document.finish();
    check_outputs({{"driveloop fmu", request.path}}, document.files());
    prepare_to_store(request.path);
    const std::shared_ptr<const Model> model = compile(world);

    Node root = parse_toml({fmu_settings_name, document.to_toml()});
    carry_large_files(root);
    const std::string settings = write_toml(root);
    const auto part = [&](const char* key) {
        return fs::path(document.root().origin(key).file).stem().string();
    };
    const FmuDescription unit{.identifier = identifier_of(request.path),
                              .title = part("vehicle") + " on " + part("ground"),
                              .guid = guid_of(DRIVELOOP_VERSION + joined(model->table.names()) + settings),
                              .step = world.step,
                              .signals = exposed_signals(model->table, request.signals),
                              .parameters = fmu_parameters_of(world.start)};
    const std::string library = installed_folder() + "/lib/driveloop/fmu.so";
    const std::string marked_settings = fmt::format("{}{}\n{}", fmu_guid_mark, unit.guid, settings);
    const std::string binary = fmt::format("binaries/linux64/{}.so", unit.identifier);
    write_archive(request.path, {{"modelDescription.xml", model_description(unit, model->table)},
                                 {binary, SourceFiles(library).read(library)},
                                 {"documentation/externalDependencies.txt", needs},
                                 {fmt::format("resources/{}", fmu_settings_name), marked_settings}});

    const auto inputs =
        std::ranges::count_if(unit.signals, [&](SignalId id) { return model->table[id].input; });
    return fmt::format("{}, with {} inputs, {} outputs and a step of {:g} ms", unit.title, inputs,
                       std::ssize(unit.signals) - inputs, 1000 * unit.step);
}

} // namespace driveloop
