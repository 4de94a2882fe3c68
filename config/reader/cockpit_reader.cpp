#include "config/reader/cockpit_reader.h"

#include "config/reader/document.h"
#include "drivers/cockpit/device_match.h"
#include "io/text/strings.h"

#include <fmt/core.h>

#include <algorithm>

namespace driveloop {
namespace {

ForceSettings read_force(const Section& table) {
    ForceSettings force;
    const auto read = [&](std::string_view key, double& value, Quantity quantity, Range range) {
        value = table.value_or(key, value, quantity, range);
    };
    force.enabled = table.flag_or("enabled", force.enabled);
    read("gain", force.gain, Quantity::number, {.low = 0, .high = 2});
    read("damping", force.damping, Quantity::angular_damping, {.low = 0, .high = 5});
    read("damping_at_speed", force.damping_at_speed, Quantity::angular_damping, {.low = 0, .high = 5});
    read("damping_speed", force.damping_speed, Quantity::speed, positive);
    read("friction", force.friction, Quantity::torque, {.low = 0, .high = 3});
    read("stop_stiffness", force.stop_stiffness, Quantity::angular_stiffness, {.low = 0, .high = 500});
    read("stop_damping", force.stop_damping, Quantity::angular_damping, {.low = 0, .high = 5});
    read("max_torque", force.max_torque, Quantity::torque, positive);
    read("max_slew", force.max_slew, Quantity::torque_rate, {.low = 5});
    read("ramp_in", force.ramp_in, Quantity::time, {.low = 0.05, .high = 30});
    read("fade_out", force.fade_out, Quantity::time, {.low = 0.05, .high = 2});
    read("stall_time", force.stall_time, Quantity::time, {.low = 0.01, .high = 1});
    read("update_rate", force.update_rate, Quantity::frequency, {.low = 50, .high = 1000});
    return force;
}

bool is_made_for(const std::vector<std::string>& ids, const Calibration& calibration) {
    const ControlSettings* wheel = calibration.wheel();
    return wheel != nullptr && std::ranges::any_of(ids, [&](const std::string& id) {
               return usb_id(calibration.devices.at(wheel->device).identity).starts_with(lower_case(id));
           });
}

/// Forces that suit a weak wheel could hurt on a strong one.
void check_profile(const UsbRig& rig, const Calibration& calibration) {
    if (!rig.made_for.empty() && !is_made_for(rig.made_for, calibration)) {
        throw BadInput(rig.made_for_origin,
                       "this rig is made for the wheel " + joined(rig.made_for, " or ") +
                           ", which is not the one calibrated",
                       "Use --rig " + profile_for(calibration) +
                           ", or run driveloop calibrate with that wheel.");
    }
}

} // namespace

std::string profile_for(const Calibration& calibration) {
    for (const std::string& name : shipped_names(FileKind::rig)) {
        const Document rig = Document::load(locate(FileKind::rig, name, name, {}), FileKind::rig);
        if (is_made_for(rig.root().section("usb").texts("made_for"), calibration)) {
            return name;
        }
    }
    return "usb";
}

UsbRig read_usb(const Section& usb) {
    UsbRig rig;
    rig.settings.origin = usb.origin("calibration");
    rig.settings.force = read_force(usb.section("force"));
    rig.settings.timeout =
        usb.value_or("timeout", rig.settings.timeout, Quantity::time, {.low = 0.01, .high = 60});

    rig.made_for = usb.texts("made_for");
    rig.made_for_origin = usb.origin("made_for");
    for (const std::string& id : rig.made_for) {
        if (!parse_usb_id(id.size() == 4 ? id + ":0000" : id)) {
            usb.refuse("made_for", in_quotes(id) + " is not a USB id",
                       R"(Write vendor and product, as "046d:c24f", or a vendor alone.)");
        }
    }

    const bool names_file = usb.has("calibration");
    rig.calibration_file =
        names_file ? std::filesystem::path(usb.path("calibration")) : default_calibration_file();
    if (names_file && !rig.calibration_file.has_filename()) {
        usb.refuse("calibration", "the calibration's name is empty or that of a folder",
                   "Name the file that driveloop calibrate stored, or remove the key to use the usual one.");
    }
    if (usb.has("devices") || usb.has("controls") || usb.has("motor")) {
        if (names_file) {
            usb.refuse("calibration",
                       "the rig names a calibration file and also gives devices, controls or a motor",
                       "Keep one or the other.");
        }
        rig.calibration_file.clear();
        rig.settings.calibration = read_calibration(usb);
    }
    return rig;
}

UsbSettings load_usb(const UsbRig& rig) {
    UsbSettings settings = rig.settings;
    if (rig.calibration_file.empty()) {
        check_profile(rig, settings.calibration);
        return settings;
    }
    if (std::error_code error; !std::filesystem::exists(rig.calibration_file, error)) {
        const std::string file = rig.calibration_file.string();
        const bool usual = rig.calibration_file == default_calibration_file();
        throw BadInput(
            settings.origin, "the cockpit is not calibrated: there is no " + file,
            fmt::format("Plug it in and run driveloop calibrate{}. With no wheel, use --rig keyboard.",
                        usual ? "" : " --output " + file));
    }
    settings.calibration = load_calibration(rig.calibration_file);
    check_profile(rig, settings.calibration);
    return settings;
}

std::string summarise(const UsbRig& rig) {
    return "USB cockpit " + (rig.calibration_file.empty()
                                 ? "of " + summarise(rig.settings.calibration)
                                 : "as calibrated in " + rig.calibration_file.string());
}

} // namespace driveloop
