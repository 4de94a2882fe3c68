#include "tools/station/station.h"

#include "io/files/stored_file.h"
#include "io/text/strings.h"
#include "rt_core/loop/stop_signals.h"
#include "tools/records/progress.h"
#include "tools/run/conduct.h"
#include "tools/station/station_drive.h"
#include "tools/training/debrief_page.h"
#include "tools/view_host/view_host.h"

#include <nlohmann/json.hpp>

#include <chrono>
#include <iostream>
#include <thread>

namespace driveloop {
namespace {

using Json = nlohmann::ordered_json;
using OrderKind = DriveOrder::Kind;

constexpr std::chrono::milliseconds look_period{100};
constexpr int looks_between_retries = 20;
constexpr std::size_t most_traced = 32;
constexpr std::size_t largest_debrief = 256 * mebibyte;

bool is_one_run(const RunRequest& request) {
    return !(request.duration + request.inputs + request.cycle + request.record + request.csv).empty();
}

void announce_link(const RunPorts& ports, Loop& /*loop*/) {
    if (!ports.udp_address().empty()) {
        std::cerr << "Listening on " + ports.udp_address() + '\n';
    }
}

std::string text_in(const Json& message, const char* key) {
    return message.value(key, std::string());
}

} // namespace

Station::Station(const RunRequest& typed, const StationSettings& settings)
    : views_(typed.views), choices_(typed, settings) {
    if (is_one_run(typed)) {
        const SetupRequest& setup = typed.setup;
        drive_ = std::make_shared<StationDrive>(
            choices_.choose({setup.scenario, setup.vehicle, setup.ground}), nullptr, 1);
    } else {
        records_ = std::make_unique<Records>(
            settings.records.empty() ? Records::usual_folder() : std::filesystem::path(settings.records),
            true);
    }
}

Records& Station::records() {
    if (!records_) {
        throw BadInput({"station"}, "this station watches one run, and keeps no records",
                       "For a class, start it without --duration, --inputs, --cycle, --record and --csv.");
    }
    return *records_;
}

std::shared_ptr<StationDrive> Station::drive() {
    const std::scoped_lock lock(mutex_);
    if (!drive_) {
        throw BadInput({"station"}, "no drive has been set up",
                       "Choose a trainee and a lesson, and set it up.");
    }
    return drive_;
}

std::shared_ptr<StationDrive> Station::open_drive() {
    const std::scoped_lock lock(mutex_);
    return drive_ && !drive_->is_closed() ? drive_ : nullptr;
}

void Station::set_up(const Json& message) {
    const std::scoped_lock setting_up(setting_up_);
    const Trainee trainee = records().trainee(text_in(message, "trainee"));
    if (open_drive()) {
        throw BadInput({"station"}, "a drive is under way", "End it first.");
    }
    ChosenDrive chosen =
        choices_.choose({text_in(message, "lesson"), text_in(message, "vehicle"), text_in(message, "ground"),
                         text_in(message, "load"), text_in(message, "weather"), text_in(message, "script")});
    chosen.attempt.trainee_id = trainee.id;
    chosen.attempt.trainee = trainee.name;
    // Only a holder of `setting_up_` changes the drive.
    auto next =
        std::make_shared<StationDrive>(std::move(chosen), records_.get(), drive_ ? drive_->number() + 1 : 1);
    const std::scoped_lock lock(mutex_);
    drive_.swap(next);
    notice_.clear();
    news_.notify_all();
}

void Station::remove_trainee(const std::string& name) {
    const std::scoped_lock lock(setting_up_, debriefing_);
    const Trainee trainee = records().trainee(name);
    if (const auto open = open_drive(); open && open->attempt().trainee_id == trainee.id) {
        throw BadInput({"station"}, in_quotes(name) + " is driving", "End the drive first.");
    }
    records_->remove_trainee(trainee.id);
}

void Station::direct(const std::string& command, const Json& message) {
    static const std::map<std::string, OrderKind> plain{
        {"start", OrderKind::resume}, {"freeze", OrderKind::freeze}, {"end", OrderKind::end}};
    if (const auto found = plain.find(command); found != plain.end()) {
        drive()->order({found->second});
    } else if (command == "rewind") {
        drive()->order(message.contains("to")
                           ? DriveOrder{OrderKind::wind_to, message.at("to").get<double>()}
                           : DriveOrder{OrderKind::wind_by, -message.at("by").get<double>()});
    } else if (command == "fault") {
        const auto now = drive();
        const std::string name = text_in(message, "name");
        now->order({OrderKind::set, as_number(message.value("on", true)),
                    now->input("fault." + name + ".on", "this drive has no fault " + in_quotes(name))});
    } else if (command == "arm" || command == "engage" || command == "park") {
        const auto now = drive();
        now->order({OrderKind::press, 1,
                    now->input((command == "arm" ? "safety." : "platform.") + command,
                               "the rig has no motion base")});
    } else {
        throw BadInput({"station"}, "there is no command " + in_quotes(command),
                       "Give add_trainee, remove_trainee, set_up, start, freeze, rewind, end, fault, arm, "
                       "engage or park.");
    }
}

void Station::obey(const Json& message) {
    const std::string command = text_in(message, "command");
    if (command == "add_trainee") {
        records().add_trainee(text_in(message, "name"));
        ++changes_;
    } else if (command == "remove_trainee") {
        remove_trainee(text_in(message, "name"));
        ++changes_;
    } else if (command == "set_up") {
        set_up(message);
    } else if (!command.empty()) {
        direct(command, message);
    }
}

Json Station::state(const Json& message) {
    std::unique_lock lock(mutex_);
    const std::shared_ptr<StationDrive> shown = drive_;
    Json json{{"kind", "state"}, {"version", 1},      {"drive", 0},
              {"phase", "idle"}, {"notice", notice_}, {"records", records_ ? Json(changes_.load()) : Json()}};
    lock.unlock();
    if (unstored_ > 0) {
        json["notice"] =
            "The disk will not take a result. It is held in memory: make room before you end the station.";
    }
    if (shown) {
        auto signals = message.value("signals", std::vector<std::string>());
        signals.resize(std::min(signals.size(), most_traced));
        const Json after = message.value("after", Json(std::numeric_limits<std::uint64_t>::max()));
        if (!after.is_number_unsigned()) {
            throw BadInput({"station"}, "\"after\" is not a whole number from 0 up",
                           "Give the one of the last state, or leave it out.");
        }
        json.update(shown->state(signals, after.get<std::uint64_t>()));
    }
    return json;
}

std::string Station::debrief(std::int64_t attempt) {
    const std::scoped_lock lock(debriefing_);
    const std::optional<Attempt> found = records().attempt(attempt);
    if (!found) {
        throw BadInput({"debrief"}, "there is no such attempt", "Choose one under Records.");
    }
    if (const auto open = open_drive(); open && open->attempt().id == attempt) {
        throw BadInput({"debrief"}, "this drive is still under way", "End it first.");
    }
    const std::filesystem::path kept = records_->debrief_of(attempt);
    if (std::error_code ignored; std::filesystem::exists(kept, ignored)) {
        return read_text_file(kept, largest_debrief).text;
    }
    std::string page = debrief_page(records_->recording_of(attempt), found->trainee, occasion_of(*found));
    try {
        store_file(kept, page);
    } catch (const BadInput& error) { // the page is shown all the same
        std::cerr << error.what() + std::string("\n");
    }
    return page;
}

void Station::keep_house(const std::stop_token& stop) {
    std::string banner;
    for (int look = 0; !stop.stop_requested(); ++look) {
        std::this_thread::sleep_for(look_period);
        std::unique_lock lock(mutex_);
        const std::shared_ptr<StationDrive> shown = drive_;
        lock.unlock();
        if (const std::string text = shown ? shown->banner() : "Wait for the instructor";
            views_ && text != banner) {
            views_->set_banner(banner = text);
        }
        if (records_ && look % looks_between_retries == 0) {
            unstored_ = records_->unstored().size();
        }
    }
}

ExitStatus Station::conduct_drive(StationDrive& drive, bool json) {
    ExitStatus status = ExitStatus::run_invalid;
    std::string notice;
    try {
        const RunReport report = conduct(drive.plan(), announce_link);
        status = publish(report, json);
        notice = report.invalid.empty()
                     ? ""
                     : "The drive cannot be relied on: " + joined(report.invalid, "; ") + '.';
    } catch (const std::exception& error) {
        if (!records_) {
            throw;
        }
        notice = error.what();
        std::cerr << notice + '\n';
    }
    {
        const std::scoped_lock lock(mutex_);
        notice_ = notice;
    }
    drive.close();
    ++changes_;
    return status;
}

ExitStatus Station::hand_out_unstored() {
    const auto left = records_->unstored();
    for (const auto& [attempt, outcome] : left) {
        Json result{{"kind", "attempt"}, {"version", 1}};
        result.update(to_json(outcome));
        std::cerr << "The disk would not take the result of attempt " << attempt << ", so here it is:\n"
                  << result.dump(2, ' ', false, Json::error_handler_t::replace) << '\n';
    }
    return left.empty() ? ExitStatus::done : ExitStatus::run_invalid;
}

ExitStatus Station::conduct_drives(bool json) {
    const std::jthread housekeeper([this](const std::stop_token& stop) { keep_house(stop); });
    if (!records_) {
        return conduct_drive(*drive(), json);
    }
    while (!StopSignals::requested()) {
        if (const auto next = open_drive()) {
            conduct_drive(*next, json);
        } else {
            std::unique_lock lock(mutex_);
            news_.wait_for(lock, look_period);
        }
    }
    if (const auto late = open_drive()) {
        late->close();
    }
    return hand_out_unstored();
}

} // namespace driveloop
