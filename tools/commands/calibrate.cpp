#include "config/reader/cockpit_reader.h"
#include "config/reader/document.h"
#include "drivers/cockpit/calibration_guide.h"
#include "io/files/stored_file.h"
#include "tools/cli/command.h"

#include <iostream>

namespace driveloop {
namespace {

Dialogue console() {
    return {.ask = [](const std::string& request) -> std::optional<std::string> {
                std::cout << request << "\n> " << std::flush;
                std::string reply;
                return std::getline(std::cin, reply) ? std::optional(reply) : std::nullopt;
            },
            .tell = [](const std::string& news) { std::cout << news << '\n'; }};
}

/// A slip in --output must not cost the user a rig or a vehicle.
void refuse_other_files(const std::filesystem::path& file) {
    if (!std::filesystem::exists(file) || std::filesystem::is_empty(file)) {
        return;
    }
    try {
        if (Document::load(file, FileKind::calibration).root().section("controls").keys().empty()) {
            throw BadInput({}, "it has no controls", "");
        }
    } catch (const BadInput&) {
        throw BadInput({file}, "exists and cannot be read as a calibration, so it is not replaced",
                       "Choose another name, or remove the file first.");
    }
}

ExitStatus calibrate(const std::string& output) {
    const std::filesystem::path file =
        output.empty() ? default_calibration_file() : std::filesystem::path(output);
    prepare_to_store(file);
    if (!output.empty()) {
        refuse_other_files(file);
    }
    const Calibration calibration = guide_calibration(console());
    store_file(file, to_toml(calibration));
    std::cout << "Stored " << summarise(calibration) << " in " << file.string()
              << "\nDrive with: driveloop run --rig " << profile_for(calibration);
    if (!output.empty()) {
        std::cout << " --set \"rig.usb.calibration=" << output << '"';
    }
    std::cout << '\n';
    return ExitStatus::done;
}

} // namespace

void declare_calibrate(const Command& program) {
    const auto output = std::make_shared<std::string>();
    const Command command = program.subcommand(
        "calibrate", "Find the controls of a USB wheel, pedals and shifter, and store them");
    command.option(
        "-o,--output", *output,
        "Where to store them; by default ~/.config/driveloop/calibration.toml, which --rig usb reads");
    command.action([output] { return calibrate(*output); });
}

} // namespace driveloop
