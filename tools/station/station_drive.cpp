#include "tools/station/station_drive.h"

#include "io/text/csv_writer.h"
#include "io/text/strings.h"
#include "rt_core/lesson/lesson_settings.h"
#include "tools/records/progress.h"
#include "tools/run/run_ports.h"
#include "tools/station/drive_map.h"
#include "tools/station/rig_health.h"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <chrono>
#include <iostream>
#include <thread>

namespace driveloop {
namespace {

using Json = nlohmann::ordered_json;

constexpr double assessing_period = 0.5; // s
constexpr std::chrono::milliseconds order_look{2};
constexpr int most_order_looks = 500;

const LessonSettings* lesson_of(const RunPlan& plan) {
    return plan.scenario ? plan.scenario->lesson.get() : nullptr;
}

std::vector<std::string> faults_in(const SignalTable& table) {
    constexpr std::string_view start = "fault.";
    constexpr std::string_view end = ".on";
    std::vector<std::string> names;
    for (const SignalId id : table.inputs()) {
        if (const std::string& name = table[id].name; name.starts_with(start) && name.ends_with(end)) {
            names.push_back(name.substr(start.size(), name.size() - start.size() - end.size()));
        }
    }
    return names;
}

/// A line for each control that the trainee does not hold where the drive has it.
std::string hand_over_marks(const SignalTable& table, const DriveSnapshot& now) {
    constexpr double near = 0.02; // of a pedal's travel, or rad; as on the instructor's page
    std::string text;
    for (const auto& [name, title] : {std::pair("driver.throttle", "Accelerator"),
                                      {"driver.brake", "Brake"},
                                      {"driver.clutch", "Clutch"}}) {
        if (const SignalId id = table.id(name); std::abs(now.signals[id] - now.asked[id]) > near) {
            text += fmt::format("\n{}: bring it from {:.0f} % to {:.0f} %", title, 100 * now.asked[id],
                                100 * now.signals[id]);
        }
    }
    const SignalId rim = table.id("driver.steering");
    if (const double turn = now.signals[rim] - now.asked[rim]; std::abs(turn) > near) {
        text += fmt::format("\nSteering: turn it {:.0f}° {}", std::abs(turn) / degree,
                            turn > 0 ? "left" : "right");
    }
    return text;
}

RunPlan plan_under(RunRequest request, RunSupervisor& supervisor) {
    request.supervisor = &supervisor;
    return plan_run(request);
}

} // namespace

StationDrive::StationDrive(ChosenDrive chosen, Records* records, std::uint64_t number)
    : records_(records), number_(number), attempt_(std::move(chosen.attempt)),
      ground_(std::move(chosen.ground)), plan_(plan_under(std::move(chosen.request), *this)),
      lesson_state_(plan_.model->table.find("lesson.state")), trace_(plan_.model->table),
      faults_(plan_.model->table) {
    if (records_) {
        driving_.emplace(records_->folder(), attempt_.trainee_id, TraineeLock::Purpose::driving);
        attempt_.id = records_->begin_attempt(attempt_);
        plan_.request.record = records_->recording_of(attempt_.id);
    }
}

StationDrive::~StationDrive() = default;

void StationDrive::take_charge(const RunPlan& plan, Simulation& simulation, RunPorts& ports, Loop& loop) {
    DriveWatcher& watcher = *this;
    const std::scoped_lock lock(mutex_);
    scripts_ = &ports.scripts();
    drive_ = std::make_unique<RewindableDrive>(plan, simulation, ports, watcher, records_ != nullptr);
    snapshots_ = std::make_unique<SnapshotPort>(*drive_, simulation, loop.timing(), ports.recorder());
    for (Port* port : drive_->live_ports()) {
        loop.attach(*port);
    }
    loop.step_by(*drive_);
    loop.attach(*snapshots_);
}

void StationDrive::let_go() {
    ending_ = true;
    std::unique_lock lock(mutex_);
    const std::unique_ptr<RewindableDrive> drive = std::move(drive_);
    lock.unlock();
    drive->close();
    Assessment last = assess(last_time_, *scripts_);
    if (!last.outcome.finished && last_verdict_) {
        last = *last_verdict_;
        last.outcome.rewinds = rewinds_;
    }
    show(std::move(last), last_time_ > 0);
}

void StationDrive::close() {
    std::unique_lock lock(mutex_);
    std::unique_ptr<RewindableDrive> drive = std::move(drive_);
    lock.unlock();
    drive.reset();
    try {
        if (records_ && last_time_ == 0) {
            records_->withdraw_attempt(attempt_.id);
        }
    } catch (const BadInput& error) { // it stays, as open
        std::cerr << error.what() + std::string("\n");
    }
    driving_.reset();
    closed_ = true;
}

StationDrive::Assessment StationDrive::assess(double time, const Scripts& scripts) {
    assessed_at_ = time;
    AttemptOutcome outcome{.finished = scripts.finished(), .duration = time, .rewinds = rewinds_};
    std::vector<LessonResult::Goal> goals;
    if (auto result = scripts.scenario_result(); result && result->lesson) {
        LessonResult& lesson = *result->lesson;
        faults_.explain(lesson);
        outcome = {.finished = outcome.finished || had_verdict_,
                   .score = lesson.score,
                   .passed = lesson.passed,
                   .duration = lesson.duration,
                   .rewinds = rewinds_,
                   .verdict = lesson.verdict};
        for (const Deduction& each : lesson.deductions) {
            outcome.deductions.push_back(
                {each.rule, each.title, each.points, each.times.front(), each.cause});
        }
        goals = lesson.goals;
    }
    return {std::move(outcome), std::move(goals)};
}

void StationDrive::show(Assessment assessment, bool store) {
    if (store && records_) {
        records_->store_outcome(attempt_.id, assessment.outcome);
    }
    const std::scoped_lock lock(mutex_);
    outcome_ = std::move(assessment.outcome);
    goals_ = std::move(assessment.goals);
}

void StationDrive::follow(const Tick& tick, const Scripts& scripts) {
    rewinds_ += last_tick_ && tick.index <= *last_tick_ ? 1U : 0U;
    last_tick_ = tick.index;
    last_time_ = tick.time;
    trace_.add(tick);
    faults_.note(tick.time, tick.inputs, tick.signals);
    const bool judged = has_verdict(tick, scripts);
    const bool is_news =
        (!std::exchange(had_verdict_, judged) && judged) || (records_ != nullptr && scripts.finished());
    // A verdict is stored at once, since the instructor may talk for long before ending the drive.
    if (is_news || tick.time >= assessed_at_ + assessing_period) {
        Assessment now = assess(tick.time, scripts);
        if (judged && now.outcome.score) {
            last_verdict_ = now;
        }
        show(std::move(now), is_news);
    }
    followed_ = tick.index;
}

void StationDrive::wound_to(const Tick& tick, const Scripts& scripts) {
    had_verdict_ = has_verdict(tick, scripts);
    show(assess(tick.time, scripts), false);
    followed_ = tick.index;
}

bool StationDrive::has_verdict(const Tick& tick, const Scripts& scripts) const {
    return scripts.finished() || (lesson_state_ && tick.signals[*lesson_state_] != 0);
}

DriveSnapshot StationDrive::snapshot() {
    const std::scoped_lock lock(mutex_);
    return snapshots_ ? snapshots_->newest() : DriveSnapshot();
}

void StationDrive::order(const DriveOrder& order) {
    std::unique_lock lock(mutex_);
    const auto number = drive_ && !ending_ ? drive_->give(order) : std::nullopt;
    lock.unlock();
    if (!number) {
        throw BadInput({"station"}, "no drive is under way", "Set one up, and wait until it is ready.");
    }
    ending_ = ending_ || order.kind == DriveOrder::Kind::end;
    for (int look = 0; look < most_order_looks && !ending_ && snapshot().status.orders < *number; ++look) {
        std::this_thread::sleep_for(order_look);
    }
}

SignalId StationDrive::input(const std::string& name, const std::string& absence) const {
    const auto id = plan_.model->table.find(name);
    if (!id || !plan_.model->table[*id].input) {
        throw BadInput({"station"}, absence, "Use the buttons that the station shows for this drive.");
    }
    return *id;
}

std::string StationDrive::phase(const DriveSnapshot& now) {
    constexpr std::array names{"running", "frozen", "winding", "resuming", "over"};
    if (closed_ || ending_ || now.signals.empty()) {
        return closed_ ? "ended" : ending_ ? "ending" : "loading";
    }
    if (now.status.phase == DriveStatus::Phase::over && followed_ != now.status.tick) {
        return "running"; // until its result is stored
    }
    const bool waits = now.status.phase == DriveStatus::Phase::frozen && now.status.latest == 0;
    return waits ? "ready" : names.at(static_cast<std::size_t>(now.status.phase));
}

std::string StationDrive::banner() {
    return banner(snapshot());
}

std::string StationDrive::banner(const DriveSnapshot& moment) {
    const std::string now = phase(moment);
    const std::scoped_lock lock(mutex_);
    if (now == "ready" || now == "loading") {
        return attempt_.title + ": wait for the instructor";
    }
    if (now == "over" || now == "ending" || now == "ended") {
        return outcome_.score && (outcome_.finished || now == "ended") ? outcome_.verdict
                                                                       : "The drive is over";
    }
    return now == "running" ? ""
                            : (now == "resuming" ? "Take the controls" : "Frozen") +
                                  hand_over_marks(plan_.model->table, moment);
}

Json StationDrive::description() const {
    const SignalTable& table = plan_.model->table;
    const LessonSettings* lesson = lesson_of(plan_);
    Json json{{"kind", "drive"},
              {"version", 1},
              {"number", number_},
              {"attempt", records_ ? Json(attempt_.id) : Json()},
              {"trainee", attempt_.trainee},
              {"title", attempt_.title},
              {"vehicle", attempt_.vehicle},
              {"load", attempt_.load},
              {"weather", attempt_.weather},
              {"briefing", lesson ? lesson->briefing : ""},
              {"pass_mark", lesson ? Json(lesson->pass_mark) : Json()},
              {"has_platform", plan_.rig.base != nullptr},
              {"faults", Json::array()},
              {"signals", Json::array()},
              {"map", map_features(plan_)}};
    for (const std::string& name : faults_in(table)) {
        json["faults"].push_back({{"name", name}, {"title", fault_title(name)}});
    }
    for (SignalId id = 0; id < table.size(); ++id) {
        json["signals"].push_back(
            {{"name", table[id].name}, {"unit", table[id].unit}, {"meaning", table[id].meaning}});
    }
    return json;
}

Json StationDrive::lesson_state(const DriveSnapshot& now) {
    const LessonSettings* lesson = lesson_of(plan_);
    if (lesson == nullptr) {
        return nullptr;
    }
    const auto prompt = static_cast<std::size_t>(now.signals[plan_.model->table.id("lesson.prompt")]);
    const std::scoped_lock lock(mutex_);
    Json json = to_json(outcome_);
    json["prompt"] = prompt < lesson->prompts.size() ? lesson->prompts[prompt].text : "";
    json["goals"] = Json::array();
    for (const LessonResult::Goal& goal : goals_) {
        json["goals"].push_back(
            {{"title", goal.title}, {"time", std::isnan(goal.time) ? Json() : Json(goal.time)}});
    }
    return json;
}

Json StationDrive::state(const std::vector<std::string>& signals, std::uint64_t after) {
    const DriveSnapshot now = snapshot();
    Json json{{"drive", number_}, {"phase", phase(now)}, {"banner", banner(now)}};
    if (now.signals.empty()) {
        return json;
    }
    const SignalTable& table = plan_.model->table;
    const auto time_of = [&](std::uint64_t tick) {
        return tidy_time(static_cast<double>(tick) * plan_.model->step);
    };
    json.update({{"time", time_of(now.status.tick)},
                 {"earliest", time_of(now.status.earliest)},
                 {"latest", time_of(now.status.latest)},
                 {"rewinds", now.status.rewinds},
                 {"lesson", lesson_state(now)},
                 {"health", rig_health(plan_, now)},
                 {"values", Json::object()},
                 {"faults", Json::object()},
                 {"bodies", Json::array()}});
    std::vector<SignalId> traced;
    for (const std::string& name : signals) {
        if (const auto id = table.find(name)) {
            traced.push_back(*id);
            json["values"][name] = now.signals[*id];
        }
    }
    json["trace"] = trace_.rows_after(after, traced);
    for (const char* name :
         {"body.speed", "gearbox.gear", "engine.speed", "safety.fault", "platform.state"}) {
        if (const auto id = table.find(name)) {
            json["values"][name] = now.signals[*id];
        }
    }
    for (const std::string control : {"throttle", "brake", "clutch", "steering"}) {
        const SignalId id = table.id("driver." + control);
        json["controls"][control] = {{"drive", now.signals[id]}, {"cockpit", now.asked[id]}};
    }
    for (const std::string& name : faults_in(table)) {
        json["faults"][name] = {{"on", now.asked[table.id("fault." + name + ".on")] != 0},
                                {"active", now.signals[table.id(fault_active_signal(name))] != 0}};
    }
    for (const PlanPose& pose : now.bodies) {
        json["bodies"].push_back({pose.x, pose.y, pose.heading});
    }
    return json;
}

std::string StationDrive::map_picture(PlanPoint corner, double side) const {
    return map_tile(plan_.model->ground, ground_, corner, side);
}

} // namespace driveloop
