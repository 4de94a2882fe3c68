#include "tools/training/reruns.h"

#include "config/reader/units.h"
#include "io/text/strings.h"
#include "rt_core/world/model.h"

#include <fmt/core.h>

namespace driveloop {
namespace {

using Kind = RerunChange::Kind;

constexpr std::array slower_by{2.0, 5.0, 10.0, 15.0, 20.0, 30.0, 40.0}; // km/h
constexpr std::array earlier_by{0.25, 0.5, 1.0, 1.5, 2.0, 3.0, 5.0};    // s
constexpr double longest_approach = 15;                                 // s
constexpr double longest_braking = 20;                                  // s
constexpr double falling_time = 2;                                      // s
constexpr double most_slower = 0.7;                                     // of the speed
constexpr double moving = 0.3;                                          // m/s
constexpr double standing = 0.03;                                       // m/s
constexpr double standing_time = 2;                                     // s that show it has stopped
constexpr double driving_on = 15; // s past the mishap that show it is not merely put off

/// The last braking began where the pedal last rose through half of what it was at the mishap.
Mishap study(const DriveTrace& trace, Mishap mishap) {
    const DriveMoment* first = trace.moments().data();
    const DriveMoment* moment = &trace.at(mishap.time);
    mishap.reaction = mishap.time;
    if (const double pedal = moment->brake; pedal > 0.05) {
        while (moment != first && moment->brake >= pedal / 2 &&
               moment->time > mishap.time - longest_braking) {
            --moment;
        }
        mishap.reaction = moment->time;
    }
    while (moment != first && std::abs(moment->speed) > moving &&
           moment->time > mishap.reaction - longest_approach) {
        --moment;
    }
    mishap.approach = moment->time;
    mishap.in_hand = mishap.incident == Incident::rollover
                         ? std::max(mishap.time - falling_time, mishap.approach)
                         : mishap.time;
    return mishap;
}

std::string again(Incident incident) {
    constexpr std::array words{"", "it still overturns", "it still collides", "it still overruns"};
    return words.at(static_cast<std::size_t>(incident));
}

} // namespace

Rerunner::Rerunner(const RecordedLesson& recording, const DriveTrace& original, const LessonResult& result,
                   const Deduction& deduction)
    : recording_(&recording), original_(&original), result_(&result) {
    const std::vector<LessonRule>& rules = recording.lesson().rules;
    for (std::size_t i = 0; i < rules.size(); ++i) {
        if (rules[i].name == deduction.rule) {
            mishap_ = study(original, {i, deduction.incident, deduction.times.front()});
            grave_rules_.insert(grave_rules_.begin(), i);
        } else if (const auto broken = std::ranges::find(result.deductions, rules[i].name, &Deduction::rule);
                   (rules[i].fails || rules[i].incident != Incident::none) &&
                   broken == result.deductions.end()) {
            grave_rules_.push_back(i);
        }
    }
}

double Rerunner::start_of(const RerunChange& change) const {
    switch (change.kind) {
    case Kind::earlier:
        return mishap_.reaction - change.amount;
    case Kind::full_pedal:
        return mishap_.reaction;
    case Kind::of_lesson: {
        const std::size_t goal = recording_->lesson().changes[change.index].from_goal;
        return goal == 0 ? 0 : result_->goals[goal - 1].time;
    }
    default:
        return mishap_.approach;
    }
}

std::string Rerunner::obstacle(const RerunChange& change) const {
    const double speed = std::abs(original_->at(mishap_.reaction).speed);
    if (const double start = start_of(change); std::isnan(start) || start < 0 || start >= mishap_.time) {
        return change.kind == Kind::full_pedal ? "the brake pedal was not pressed at the mishap"
                                               : "it would not begin between the start and the mishap";
    }
    if (change.kind == Kind::slower && change.amount > most_slower * speed) {
        return fmt::format("the vehicle was doing only {:.1f} km/h", 3.6 * speed);
    }
    if (change.kind == Kind::full_pedal && original_->at(mishap_.time).brake > 0.95) {
        return "the brake pedal was already fully down";
    }
    const auto was_on = [&](SignalId fault) { return recording_->input(fault, mishap_.time) != 0; };
    if (change.kind == Kind::mended &&
        std::ranges::none_of(fault_switches(recording_->model().table), was_on)) {
        return "no fault that was set off by hand was on at the mishap";
    }
    return "";
}

Rerun Rerunner::named(const RerunChange& change) const {
    switch (change.kind) {
    case Kind::slower:
        return {fmt::format("slower={:g}km/h", 3.6 * change.amount),
                fmt::format("{:g} km/h slower", 3.6 * change.amount)};
    case Kind::earlier:
        return {fmt::format("earlier={:g}s", change.amount),
                fmt::format(fmt::runtime(mishap_.braked() ? "Braking {:g} s earlier"
                                                          : "With half brake pedal from {:g} s before"),
                            change.amount)};
    case Kind::full_pedal:
        return {"full_pedal", "With the brake pedal fully down"};
    case Kind::mended:
        return {"mended", "With the instructor's faults mended"};
    case Kind::of_lesson: {
        const LessonChange& own = recording_->lesson().changes[change.index];
        return {own.name, own.text};
    }
    default:
        return {"none", "With nothing changed"};
    }
}

RerunChange parse_rerun(const std::string& words, const std::vector<LessonChange>& changes) {
    const Origin origin{"--rerun"};
    const std::size_t equals = words.find('=');
    const std::string word(trimmed(std::string_view(words).substr(0, equals)));
    const auto own = std::ranges::find(changes, words, &LessonChange::name);
    RerunChange change;
    if (equals != std::string::npos && (word == "slower" || word == "earlier")) {
        change = {word == "slower" ? Kind::slower : Kind::earlier,
                  parse_quantity(words.substr(equals + 1),
                                 word == "slower" ? Quantity::speed : Quantity::time, positive, origin)};
    } else if (own != changes.end()) {
        change = {Kind::of_lesson, 0, static_cast<std::size_t>(own - changes.begin())};
    } else if (words == "full_pedal") {
        change = {Kind::full_pedal};
    } else if (words == "mended") {
        change = {Kind::mended};
    } else if (words != "none") {
        std::vector<std::string> known{"slower=5km/h", "earlier=1s", "full_pedal", "mended", "none"};
        std::ranges::transform(changes, std::back_inserter(known), &LessonChange::name);
        throw BadInput(origin, in_quotes(words) + " is not a change",
                       "Write one such as: " + joined(known) + ".");
    }
    return change;
}

RerunChange Rerunner::parse(const std::string& words) const {
    const RerunChange change = parse_rerun(words, recording_->lesson().changes);
    if (const std::string why = obstacle(change); !why.empty()) {
        throw BadInput({"--rerun"}, in_quotes(words) + " cannot be tried, since " + why,
                       "Choose a smaller change, or one of another kind.");
    }
    return change;
}

LessonDrive Rerunner::replayed_to(double time, Port* listener) {
    const auto replay = [&](LessonDrive& drive, double until) {
        while (drive.ticks() == 0 || drive.time() < until - recording_->model().step / 2) {
            recording_->replay_tick(drive);
        }
    };
    const bool from_checkpoint = listener == nullptr && time >= mishap_.approach;
    if (from_checkpoint && !checkpoint_) {
        replay(checkpoint_.emplace(recording_->new_drive()), mishap_.approach);
    }
    LessonDrive drive = from_checkpoint && checkpoint_ ? *checkpoint_ : recording_->new_drive();
    if (listener != nullptr) {
        drive.listen(*listener);
    }
    replay(drive, time);
    return drive;
}

const LessonRule* Rerunner::spoiler(const Examiner& examiner) const {
    const auto broken = std::ranges::find_if(
        grave_rules_, [&](std::size_t rule) { return !std::isnan(examiner.broken_at(rule)); });
    return broken == grave_rules_.end() ? nullptr : &recording_->lesson().rules[*broken];
}

Rerun Rerunner::run(const RerunChange& change, Port* listener) {
    const LessonSettings& lesson = recording_->lesson();
    Rerun rerun = named(change);
    LessonDrive drive = replayed_to(start_of(change), listener);
    RerunDriver driver(*recording_, *original_, mishap_, change, drive);
    rerun.from = drive.time();

    const SignalId speed = recording_->model().table.id("body.speed");
    // After the time limit no rule is judged, so nothing that happens then could count.
    const double give_up_at = std::min(rerun.from + 4 * (mishap_.time - rerun.from) + 60, lesson.time_limit);
    double last_moved = rerun.from;
    double last_short = rerun.from; // of the mishap's place
    bool shown = false;
    for (rerun.trace.note(drive, lesson);
         !shown && spoiler(drive.examiner()) == nullptr && drive.time() < give_up_at;) {
        if ((!driver.reacting() && driver.place() < mishap_.in_hand) || drive.time() == rerun.from) {
            rerun.speed = drive.values().signals[speed];
        }
        drive.advance([&](Tick& tick, Scenario& scenario) { driver.drive(tick, scenario); });
        rerun.trace.note(drive, lesson);
        last_moved =
            drive.values().signals[speed] > standing || !driver.reacting() ? drive.time() : last_moved;
        last_short = driver.past_mishap() ? last_short : drive.time();
        shown = drive.time() > last_moved + standing_time || drive.time() > last_short + driving_on;
        if (drive.examiner().over()) {
            shown = shown || drive.examiner().result().goals.back().time > 0;
            break;
        }
    }

    const LessonRule& own = lesson.rules[mishap_.rule];
    const LessonRule* broken = spoiler(drive.examiner());
    rerun.avoided = shown && broken == nullptr;
    if (broken != nullptr) {
        rerun.outcome = broken == &own ? again(own.incident) : "it breaks another rule: " + broken->title;
    } else {
        rerun.outcome =
            shown ? drive.examiner().filled(own.avoided) : "the lesson ends before that is settled";
    }
    return rerun;
}

std::vector<Rerun> Rerunner::search() {
    std::vector<std::vector<RerunChange>> ladders{{{}}};
    ladders.push_back({{Kind::mended}});
    for (std::size_t i = 0; i < recording_->lesson().changes.size(); ++i) {
        ladders.push_back({{Kind::of_lesson, 0, i}});
    }
    // By way of their words, so that a rerun asked for by them has the same bits.
    std::ranges::transform(slower_by, std::back_inserter(ladders.emplace_back()), [](double amount) {
        return RerunChange{Kind::slower,
                           parse_quantity(fmt::format("{:g}km/h", amount), Quantity::speed, {})};
    });
    std::ranges::transform(earlier_by, std::back_inserter(ladders.emplace_back()),
                           [](double amount) { return RerunChange{Kind::earlier, amount}; });
    ladders.push_back({{Kind::full_pedal}});

    std::vector<Rerun> reruns;
    for (const std::vector<RerunChange>& ladder : ladders) {
        for (const RerunChange& change : ladder) {
            if (obstacle(change).empty() && reruns.emplace_back(run(change)).avoided) {
                break;
            }
        }
    }
    return reruns;
}

} // namespace driveloop
