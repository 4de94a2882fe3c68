#include "tools/station/drive_choices.h"

#include "config/reader/setup_reader.h"
#include "io/text/strings.h"
#include "rt_core/lesson/lesson_settings.h"
#include "rt_core/world/model.h"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <filesystem>

namespace driveloop {
namespace {

namespace fs = std::filesystem;
using Json = nlohmann::ordered_json;

struct Load {
    std::string name, title;
    double share = 1; ///< of what the files give
};

struct Weather {
    std::string name, title;
    std::vector<std::string> settings;
};

struct UsualFault {
    std::string name, title;
    std::string needs; ///< a signal of the vehicles that can have it
    std::vector<std::string> settings;
};

const std::vector<Load>& loads() {
    static const std::vector<Load> all{{"empty", "Empty", 0},
                                       {"half", "Half the load", 0.5},
                                       {"more", "Half as much again", 1.5},
                                       {"double", "Twice the load", 2}};
    return all;
}

/// The frictions are those of the surfaces wet_asphalt, snow and ice.
const std::vector<Weather>& weathers() {
    static const std::vector<Weather> all{{"rain",
                                           "Rain",
                                           {"ground.friction_cap=0.6", "weather.cloud=1",
                                            "weather.visibility=800 m", "weather.precipitation=rain"}},
                                          {"snow",
                                           "Snow",
                                           {"ground.friction_cap=0.2", "weather.cloud=1",
                                            "weather.visibility=400 m", "weather.precipitation=snow"}},
                                          {"ice", "Black ice", {"ground.friction_cap=0.1"}},
                                          {"fog", "Fog", {"weather.cloud=1", "weather.visibility=80 m"}},
                                          {"dusk", "Dusk", {"weather.light=dusk"}},
                                          {"night", "Night", {"weather.light=night"}}};
    return all;
}

const std::vector<UsualFault>& usual_faults() {
    static const std::vector<UsualFault> all{
        {"left_tyre_bursts", "Left front tyre bursts", "wheel.1L.slip", {"kind=blow_out", "wheel=1L"}},
        {"right_tyre_bursts", "Right front tyre bursts", "wheel.1R.slip", {"kind=blow_out", "wheel=1R"}},
        {"front_brakes_fail", "Front brakes fail", "wheel.1L.slip", {"kind=failed_circuit", "circuit=front"}},
        {"rear_brakes_fail", "Rear brakes fail", "wheel.2L.slip", {"kind=failed_circuit", "circuit=rear"}},
        {"air_leaks", "Air leak", "air.front_tank", {"kind=air_leak", "rate=0.5 bar/s"}},
        {"abs_fails", "ABS fails", "abs.off", {"kind=force", "signal=abs.off", "value=1"}},
        {"retarder_fails",
         "Retarder fails",
         "retarder.torque",
         {"kind=force", "signal=driver.retarder", "value=0"}},
        {"engine_stops",
         "Engine stops",
         "driver.ignition_off",
         {"kind=force", "signal=driver.ignition_off", "value=1"}},
        {"throttle_sticks",
         "Accelerator sticks",
         "driver.throttle",
         {"kind=freeze", "signal=driver.throttle"}}};
    return all;
}

std::vector<std::string> files_in(const std::string& folder) {
    std::vector<std::string> paths;
    if (folder.empty()) {
        return paths;
    }
    std::error_code error;
    for (const fs::directory_entry& entry : fs::directory_iterator(folder, error)) {
        if (entry.path().extension() == ".toml") {
            paths.push_back(entry.path());
        }
    }
    if (error) {
        throw BadInput({folder}, "cannot be read as a folder: " + error.message(),
                       "Name a folder of TOML files under [station].");
    }
    std::ranges::sort(paths);
    return paths;
}

std::string sentence_case(const std::string& name) {
    std::string words = replaced(name, "_", " ");
    if (!words.empty() && words[0] >= 'a' && words[0] <= 'z') {
        words[0] = static_cast<char>(words[0] - 'a' + 'A');
    }
    return words;
}

template <typename Menu, typename Name = std::identity>
const auto& picked(const Menu& menu, const std::string& name, const char* what, Name name_of = {}) {
    const auto found = std::ranges::find(menu, name, name_of);
    if (found == menu.end()) {
        throw BadInput({what}, in_quotes(name) + " is not on the menu", "Choose one of those that are.");
    }
    return *found;
}

/// FNV-1a, cut to twelve digits.
std::string checksum(const Node& settings) {
    std::uint64_t hash = 0xcbf29ce484222325;
    for (const char byte : write_toml(settings)) {
        hash = (hash ^ static_cast<unsigned char>(byte)) * 0x100000001b3;
    }
    return fmt::format("{:012x}", hash >> 16U);
}

void note_versions(const Document& document, Attempt& attempt) {
    Node root = parse_toml({"the settings", document.to_toml()});
    attempt.vehicle = fs::path(document.root().origin("vehicle").file).stem();
    attempt.vehicle_version = checksum(root.take("vehicle").value_or(Node()));
    for (const char* key : {"rig", "run"}) {
        root.take(key);
    }
    attempt.lesson_version = checksum(root);
    attempt.program_version = DRIVELOOP_VERSION;
}

/// Payloads of other names, such as a driver or a battery, are part of the vehicle.
void scale_load(const Section& unit, const std::string& prefix, double share,
                std::vector<std::string>& settings) {
    const Section payloads = unit.section("payload");
    for (const char* name : {"cargo", "passengers", "luggage", "bucket"}) {
        if (const double mass = payloads.has(name) ? payloads.section(name).value("mass", Quantity::mass) : 0;
            mass > 0) {
            settings.push_back(fmt::format("{}payload.{}.mass={}", prefix, name, share * mass));
        }
    }
    const Section tanks = unit.section("tank");
    for (const std::string& name : tanks.keys()) {
        const double fill = tanks.section(name).value("fill", Quantity::number);
        settings.push_back(fmt::format("{}tank.{}.fill={}", prefix, name, std::min(share * fill, 1.0)));
    }
    const Section units = unit.section("unit");
    for (const std::string& name : units.keys()) {
        scale_load(units.section(name), fmt::format("{}unit.{}.", prefix, name), share, settings);
    }
}

void add_usual_faults(const WorldSettings& world, std::vector<std::string>& settings) {
    const auto model = compile(world);
    const SignalTable& table = model->table;
    // Every vehicle has the retarder's signals, fitted or not.
    const auto has = [&](const std::string& signal) {
        return table.find(signal) &&
               (signal != "retarder.torque" || world.vehicle.driveline.retarder.torque.greatest() > 0);
    };
    for (const UsualFault& fault : usual_faults()) {
        if (has(fault.needs) && !table.find(fault_active_signal(fault.name))) {
            for (const std::string& setting : fault.settings) {
                settings.push_back("fault." + fault.name + '.' + setting);
            }
        }
    }
}

template <typename Menu>
Json titles_of(const Menu& menu) {
    Json all = Json::array();
    for (const auto& each : menu) {
        all.push_back({{"name", each.name}, {"title", each.title}});
    }
    return all;
}

Json titles_of(const std::vector<std::string>& names) {
    Json all = Json::array();
    for (const std::string& name : names) {
        all.push_back({{"name", name}, {"title", sentence_case(fs::path(name).stem())}});
    }
    return all;
}

} // namespace

DriveChoices::DriveChoices(RunRequest typed, const StationSettings& settings)
    : typed_(std::move(typed)), lessons_(shipped_lessons()), vehicles_(shipped_names(FileKind::vehicle)),
      grounds_(shipped_names(FileKind::ground)) {
    for (const std::string& path : files_in(settings.lessons)) {
        lessons_.push_back(read_lesson_entry(path));
    }
    std::ranges::move(files_in(settings.vehicles), std::back_inserter(vehicles_));
    const std::string& scenario = typed_.setup.scenario;
    if (!scenario.empty() && std::ranges::count(lessons_, scenario, &LessonEntry::name) == 0) {
        lessons_.push_back(load_setup(typed_.setup).root().has_table("lesson")
                               ? read_lesson_entry(scenario)
                               : LessonEntry{scenario, sentence_case(fs::path(scenario).stem())});
    }
    for (auto [menu, name] :
         {std::pair(&vehicles_, typed_.setup.vehicle), {&grounds_, typed_.setup.ground}}) {
        if (!name.empty() && std::ranges::count(*menu, name) == 0) {
            menu->push_back(name);
        }
    }
}

Json DriveChoices::menus() const {
    Json lessons = titles_of(lessons_);
    for (std::size_t i = 0; i < lessons_.size(); ++i) {
        lessons[i]["briefing"] = lessons_[i].briefing;
    }
    return {{"kind", "menus"},
            {"version", 1},
            {"lesson", lessons},
            {"vehicle", titles_of(vehicles_)},
            {"ground", titles_of(grounds_)},
            {"load", titles_of(loads())},
            {"weather", titles_of(weathers())},
            {"typed",
             {{"lesson", typed_.setup.scenario},
              {"vehicle", typed_.setup.vehicle},
              {"ground", typed_.setup.ground}}}};
}

ChosenDrive DriveChoices::choose(const DriveChoice& choice) const {
    ChosenDrive chosen{
        typed_,
        {.lesson = choice.lesson, .title = "Free drive", .load = choice.load, .weather = choice.weather}};
    SetupRequest& setup = chosen.request.setup;
    setup.scenario = choice.lesson;
    if (!choice.lesson.empty()) {
        chosen.attempt.title = picked(lessons_, choice.lesson, "lesson", &LessonEntry::name).title;
    }
    setup.vehicle = choice.vehicle.empty() ? "" : picked(vehicles_, choice.vehicle, "vehicle");
    setup.ground = choice.ground.empty() ? "" : picked(grounds_, choice.ground, "ground");

    const Document document = load_setup(setup);
    const SetupSettings read = read_setup(document);
    chosen.ground = read.world.ground;
    note_versions(document, chosen.attempt);
    if (read.scenario && read.scenario->lesson) {
        const LessonSettings& lesson = *read.scenario->lesson;
        chosen.attempt.revision = lesson.revision;
        chosen.attempt.script =
            choice.script.empty() ? lesson.script : picked(lesson.scripts, choice.script, "driver");
        if (!choice.script.empty()) {
            setup.overrides.push_back("lesson.drive=" + choice.script);
        }
    }
    if (!choice.load.empty()) {
        const std::size_t before = setup.overrides.size();
        scale_load(document.root().section("vehicle"), "vehicle.",
                   picked(loads(), choice.load, "load", &Load::name).share, setup.overrides);
        if (setup.overrides.size() == before) {
            throw BadInput({"load"}, chosen.attempt.vehicle + " carries no load that could be changed",
                           "Leave the load as it is, or choose another vehicle.");
        }
    }
    if (!choice.weather.empty()) {
        std::ranges::copy(picked(weathers(), choice.weather, "weather", &Weather::name).settings,
                          std::back_inserter(setup.overrides));
    }
    add_usual_faults(read.world, setup.overrides);
    return chosen;
}

Occasion occasion_of(const Attempt& attempt) {
    const auto title = [](const auto& menu, const std::string& name) {
        const auto found = std::ranges::find_if(menu, [&](const auto& each) { return each.name == name; });
        return name.empty() ? "As the lesson has it" : found == menu.end() ? name : found->title;
    };
    return {replaced(attempt.began.substr(0, 16), "T", " ") + " UTC", title(loads(), attempt.load),
            title(weathers(), attempt.weather)};
}

std::string fault_title(const std::string& name) {
    const auto usual = std::ranges::find(usual_faults(), name, &UsualFault::name);
    return usual == usual_faults().end() ? sentence_case(name) : usual->title;
}

} // namespace driveloop
