#include "rt_core/scenario/scenario.h"

#include "rt_core/world/model.h"

#include <functional>

namespace driveloop {
namespace {

using Variable = ScenarioVariable;

constexpr double usual_timeout = 1800;   // s
constexpr double standing_timeout = 120; // s without moving, while waiting to get somewhere
constexpr double lost_distance = 2;      // m from a path at which it is not being followed
constexpr double arrival_margin = 1;     // m short of a path's end in which a stop counts

double or_zero(double value) noexcept {
    return std::isnan(value) ? 0 : value;
}

/// The checks of the standard, over all runs.
void add_checks(const DwellResult& series, std::vector<CheckResult>& checks) {
    const auto add = [&](const char* name, const std::string& criterion, const auto& passes) {
        const auto failed = std::ranges::count_if(series.runs, std::not_fn(passes));
        const auto first = std::ranges::find_if_not(series.runs, passes);
        checks.push_back(
            {name, criterion, failed == 0 && !series.runs.empty(),
             "missed in " + std::to_string(failed) + " of " + std::to_string(series.runs.size()) + " runs",
             failed > 0 ? first->time : not_known});
    };
    add("entry_speed", "each run begins within 2 km/h of the test's speed", [&](const DwellRun& run) {
        return std::abs(run.entry_speed - series.settings.speed) <= DwellResult::speed_tolerance;
    });
    add("yaw_rate_at_1_00_s", "at most 35 % of its peak, 1 s after the steer",
        [](const DwellRun& run) { return std::abs(run.metrics.early_ratio) <= DwellResult::early_limit; });
    add("yaw_rate_at_1_75_s", "at most 20 % of its peak, 1.75 s after the steer",
        [](const DwellRun& run) { return std::abs(run.metrics.late_ratio) <= DwellResult::late_limit; });
    add("lateral_displacement",
        "at least " + std::to_string(series.displacement_limit).substr(0, 4) + " m after 1.07 s, from 5 A up",
        [&](const DwellRun& run) {
            return !run.displacement_counts || run.metrics.displacement >= series.displacement_limit;
        });
}

} // namespace

bool ScenarioResult::passed() const {
    return unfinished.empty() && std::ranges::all_of(checks, &CheckResult::passed) &&
           (!lesson || lesson->passed);
}

Scenario::Scenario(const Simulation& simulation, ScenarioSettings settings, bool outlasted)
    : model_(&simulation.model()), settings_(std::make_shared<const ScenarioSettings>(std::move(settings))),
      outlasted_(outlasted || !settings_->has_end()), forward_speed_(simulation.table().id("body.vx")),
      distance_(simulation.table().id("body.distance")), variables_(settings_->variables),
      began_(settings_->steps.size(), not_known),
      judge_(settings_->measures, settings_->checks, model_->step), feet_(simulation), follower_(simulation) {
    if (const auto& series = settings_->dwell_series) {
        dwell_series_.emplace(simulation, *series);
    }
    if (settings_->lesson) {
        examiner_.emplace(simulation, settings_->lesson);
        outlasted_ = true;
    }
    const SignalTable& table = simulation.table();
    auto chassis = model_->vehicle.chain().units().begin();
    for (SignalId x = 0; x < model_->vehicle_signals; ++x) {
        if (!("." + table[x].name).ends_with(".body.x")) {
            continue;
        }
        const std::string prefix = table[x].name.substr(0, table[x].name.size() - 1);
        const VehicleUnit& unit = (chassis++)->unit();
        for (std::size_t w = 0; w < unit.wheel_count(); ++w) {
            const Vec3 hub = unit.axles()[w / 2].corner({}, w % 2, {}).hub - unit.whole().centre;
            wheels_.push_back({x, table.id(prefix + "y"), table.id(prefix + "yaw"), hub.x, hub.y});
        }
    }
    for (std::size_t i = 0; i < settings_->others.size(); ++i) {
        if (const OtherVehicle& other = model_->others[i]; !settings_->others[i].steps.empty()) {
            Scenario& its = others_.emplace_back(Simulation(other.model), settings_->others[i], true);
            its.first_signal_ = other.first_signal;
            its.prefix_ = other.prefix;
        }
    }
}

Tick Scenario::own_part(const Tick& world) noexcept {
    Tick own = world_ = world;
    own.inputs = world.inputs.subspan(first_signal_);
    own.signals = world.signals.subspan(first_signal_);
    return own;
}

void Scenario::read(Tick& tick) noexcept {
    for (Scenario& other : others_) {
        other.read(tick);
    }
    Tick own = own_part(tick);
    drive(own);
}

void Scenario::write(const Tick& tick) noexcept {
    for (Scenario& other : others_) {
        other.write(tick);
    }
    watch(own_part(tick));
}

const StepSettings* Scenario::current() const noexcept {
    return begun_ == 0 ? nullptr : &settings_->steps[begun_ - 1];
}

const StepTrigger& Scenario::awaited() const noexcept {
    return begun_ < settings_->steps.size() ? settings_->steps[begun_].trigger : settings_->end;
}

bool Scenario::step_is_done() const noexcept {
    const StepSettings* step = current();
    if (step == nullptr) {
        return true;
    }
    if (step->dwell_series) {
        return dwell_series_ && dwell_series_->done();
    }
    if (step->follow) {
        return stopping_at_end_ ? feet_.done() && follower_.remaining() < arrival_margin
                                : follower_.remaining() <= 0;
    }
    return (!step->steer || robot_.done()) && (!step->pedals || feet_.done());
}

bool Scenario::is_due(const StepTrigger& trigger, const ExpressionValues& values) const noexcept {
    if (!trigger.is_given()) {
        return step_is_done();
    }
    const double rounding = model_->step / 2;
    return variables_[Variable::time] + rounding >= trigger.at.value_or(0) &&
           variables_[Variable::step_time] + rounding >= trigger.after.value_or(0) &&
           variables_[Variable::step_distance] >= trigger.after_distance.value_or(0) &&
           (!trigger.when || trigger.when->holds(values));
}

void Scenario::begin_pedals(const PedalAction& action, const ExpressionValues& values) noexcept {
    PedalTask task{.kind = action.kind,
                   .pedal = or_zero(action.pedal(values)),
                   .speed = or_zero(action.speed(values)),
                   .ratios = action.ratios.ramped.empty() ? nullptr : &action.ratios};
    if (action.acceleration) {
        task.acceleration = std::abs(or_zero((*action.acceleration)(values)));
    }
    feet_.begin(task);
    stopping_at_end_ = false;
}

void Scenario::begin_step(const Tick& tick) noexcept {
    const StepSettings& step = settings_->steps[begun_];
    const ExpressionValues values = this->values();
    const DriverSignals& driver = model_->driver;
    // Before the step's own time and distance start again, so that those of the step before can be kept.
    for (const Assignment& capture : step.captures) {
        variables_[capture.target] = capture.value(values);
    }
    began_[begun_++] = step_began_ = last_moved_ = tick.time;
    step_began_at_ = tick.signals[distance_];
    in_series_ = step.dwell_series;

    const auto sets = [&](SignalId id) {
        return std::ranges::count(step.sets, first_signal_ + id, &Assignment::target) > 0;
    };
    if (in_series_ || sets(driver.throttle) || sets(driver.brake)) {
        feet_.release();
    }
    if (in_series_ || sets(driver.steering)) {
        hands_ = Hands::off;
    }
    if (step.pedals) {
        begin_pedals(*step.pedals, values);
    }
    if (step.steer) {
        SteerProfile profile = step.steer->profile;
        profile.angle = or_zero(step.steer->angle(values));
        robot_.begin(profile, tick.signals[driver.steering], tick.time);
        hands_ = Hands::robot;
    }
    if (step.follow) {
        const bool reverse = step.pedals
                                 ? step.pedals->speed(values) < 0
                                 : tick.signals[forward_speed_] < -0.1 || tick.signals[driver.selector] < 0;
        follower_.begin(*step.follow->path, step.follow->from_here, reverse, tick.signals);
        stopping_at_end_ = step.follow->stop_at_end;
        hands_ = Hands::path;
    }
    update_variables(tick);
}

void Scenario::set_inputs(const StepSettings& step) const noexcept {
    for (const Assignment& set : step.sets) {
        if (const double value = set.value(values()); std::isfinite(value)) {
            world_.inputs[set.target] = value;
        }
    }
}

/// The vehicle settles in the gear, and with the inputs, of the steps that begin at once.
void Scenario::prepare_start(Tick& tick) noexcept {
    variables_[Variable::time] = variables_[Variable::step_time] = variables_[Variable::step_distance] = 0;
    for (const StepSettings& step : settings_->steps) {
        const StepTrigger& trigger = step.trigger;
        const bool at_once =
            trigger.is_given() ? !trigger.when && is_due(trigger, {}) : &step == settings_->steps.data();
        if (!at_once) {
            break;
        }
        if (step.pedals) {
            begin_pedals(*step.pedals, values());
            feet_.read(tick);
        }
        if (step.dwell_series && dwell_series_) {
            dwell_series_->read(tick);
        }
        set_inputs(step);
    }
}

void Scenario::drive(Tick& tick) noexcept {
    if (examiner_) {
        examiner_->instruct(tick, variables_);
    }
    if (tick.index == 0) {
        prepare_start(tick);
        return;
    }
    if (stopping_at_end_) {
        feet_.stop_within(follower_.remaining());
    }
    feet_.read(tick);
    if (hands_ != Hands::off) {
        tick.inputs[model_->driver.steering] =
            hands_ == Hands::robot ? robot_.steer(tick.time) : follower_.steer(tick.signals);
    }
    if (in_series_ && dwell_series_) {
        dwell_series_->read(tick);
    }
    // A step that gave way to the next at once still sets its inputs.
    for (; acted_ + 1 < begun_; ++acted_) {
        if (began_[acted_] == step_began_) {
            set_inputs(settings_->steps[acted_]);
        }
    }
    if (const StepSettings* step = current()) {
        set_inputs(*step);
    }
}

void Scenario::update_friction(std::span<const double> signals) noexcept {
    math::SinCos turn;
    double sum = 0;
    for (std::size_t w = 0; w < wheels_.size(); ++w) {
        const WheelPlace& wheel = wheels_[w];
        turn = w > 0 && wheel.yaw == wheels_[w - 1].yaw ? turn : math::sin_cos(signals[wheel.yaw]);
        const double x = signals[wheel.x] + turn.cos * wheel.ahead - turn.sin * wheel.left;
        const double y = signals[wheel.y] + turn.sin * wheel.ahead + turn.cos * wheel.left;
        sum += variables_[Variable::first_wheel_friction + w] = model_->ground.at(x, y).friction;
    }
    variables_[Variable::ground_friction] = sum / static_cast<double>(wheels_.size());
}

void Scenario::update_variables(const Tick& tick) noexcept {
    variables_[Variable::time] = tick.time;
    variables_[Variable::step_time] = tick.time - step_began_;
    variables_[Variable::step_distance] = tick.signals[distance_] - step_began_at_;
    variables_[Variable::step_done] = as_number(step_is_done());
    variables_[Variable::path_distance] = hands_ == Hands::path ? follower_.distance() : not_known;
    variables_[Variable::path_error] = hands_ == Hands::path ? follower_.error() : not_known;
}

void Scenario::lose_patience(const Tick& tick) noexcept {
    if (tick.signals[distance_] > last_moved_at_ + 1) {
        last_moved_at_ = tick.signals[distance_];
        last_moved_ = tick.time;
    }
    const StepTrigger& trigger = awaited();
    const double waited = tick.time - step_began_;
    if (in_series_ && dwell_series_ && !dwell_series_->done() && !trigger.timeout) {
        given_up_ = !dwell_series_->obstacle().empty();
    } else if (trigger.timeout) {
        given_up_ = waited >= *trigger.timeout;
    } else if (!outlasted_) {
        // A long way takes as long as it takes, provided that the vehicle moves; so does the robot.
        const StepSettings* step = current();
        const bool for_step = !trigger.is_given() && step != nullptr;
        const bool travelling = for_step ? step->follow && follower_.remaining() < unlimited
                                         : variables_[Variable::step_distance] < trigger.after_distance;
        const double appointed = std::max(trigger.after.value_or(0), trigger.at.value_or(0) - step_began_);
        stuck_ = (travelling || (for_step && step->pedals)) &&
                 tick.time - last_moved_ > appointed + standing_timeout;
        const bool lost = for_step && travelling && std::abs(follower_.error()) > lost_distance;
        const bool progressing = (travelling && !lost) || (for_step && step->steer);
        given_up_ = stuck_ || (!progressing && waited >= appointed + usual_timeout);
    }
}

void Scenario::watch(const Tick& tick) noexcept {
    if (given_up_ || (ended_ && (settings_->end.is_given() || !outlasted_))) {
        return;
    }
    if (in_series_ && dwell_series_) {
        dwell_series_->write(tick);
    }
    update_friction(tick.signals);
    update_variables(tick);
    if (examiner_) {
        examiner_->watch(tick, variables_);
    }
    const ExpressionValues values = this->values();
    while (begun_ < settings_->steps.size() && is_due(awaited(), values)) {
        begin_step(tick);
    }
    judge_.watch(tick.time, begun_ - 1, world_.signals, variables_);
    ended_ =
        ended_ || (settings_->has_end() && begun_ == settings_->steps.size() && is_due(awaited(), values));
    if (!ended_) {
        lose_patience(tick);
    }
}

std::string Scenario::why_unfinished() const {
    const bool all_begun = begun_ == settings_->steps.size();
    if (in_series_ && dwell_series_ && !dwell_series_->done()) {
        return dwell_series_->obstacle().empty() ? "the run ended before the last sine with dwell"
                                                 : std::string(dwell_series_->obstacle());
    }
    if (ended_ || (examiner_ && !given_up_) ||
        (all_begun && outlasted_ && !given_up_ && !settings_->end.is_given())) {
        return "";
    }
    const StepTrigger& trigger = awaited();
    std::string wait = "its time";
    if (!trigger.is_given() && current() != nullptr) {
        wait = "step " + current()->name + " to be done";
    } else if (variables_[Variable::step_distance] < trigger.after_distance) {
        wait = "its distance";
    } else if (trigger.when) {
        wait = trigger.when_text;
    }
    const std::string text = (all_begun ? "the end" : "step " + settings_->steps[begun_].name) +
                             " had waited " + seconds_text(variables_[Variable::step_time]) + " for " + wait;
    if (stuck_) {
        return text + ", and the vehicle was standing still";
    }
    return text + (given_up_ ? " when its timeout was up" : " when the run ended");
}

ScenarioResult Scenario::result() const {
    ScenarioResult result{.checks = judge_.results(), .unfinished = why_unfinished()};
    for (std::size_t i = 0; i < began_.size(); ++i) {
        result.steps.push_back({settings_->steps[i].name, began_[i]});
    }
    for (const Scenario& other : others_) {
        for (const auto& [name, time] : other.result().steps) {
            result.steps.push_back({other.prefix_ + name, time});
        }
    }
    for (const MeasureSettings& measure : judge_.measures()) {
        result.values.push_back({measure, variables_[measure.variable]});
    }
    if (dwell_series_) {
        result.dwell_series = dwell_series_->result();
        add_checks(*result.dwell_series, result.checks);
    }
    if (examiner_) {
        result.lesson = examiner_->result();
    }
    return result;
}

} // namespace driveloop
