#include "tools/proving/proving_drive.h"

#include "io/text/strings.h"
#include "rt_core/world/model.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace driveloop {
namespace {

constexpr double record_period = 0.02; // s
constexpr double closing_time = 1;     // s in which a speed error is to be removed
constexpr double lifted_share = 0.01;  // of its load at rest, below which a wheel is in the air
constexpr double leaning_over = 0.45;  // rad of roll

Simulation simulation_for(const ProvingJob& job, const DriveStart& start) {
    WorldSettings world = job.vehicle.world(start.overrides);
    world.start = {.speed = start.speed};
    return Simulation(compile(world));
}

} // namespace

ProvingDrive::ProvingDrive(const ProvingJob& job, std::optional<Simulation> own, Simulation* other)
    : vehicle_(&job.vehicle), traced_(job.traced), own_(std::move(own)), simulation_(own_ ? &*own_ : other),
      ticker_(*simulation_), hands_(*simulation_), foot_(*simulation_),
      forward_speed_(simulation_->table().id("body.vx")), side_speed_(simulation_->table().id("body.vy")),
      yaw_rate_(simulation_->table().id("body.yaw_rate")),
      output_speed_(simulation_->table().id("gearbox.output_speed")),
      low_range_(simulation_->table().id("transfer_case.low_range")),
      throttle_(simulation_->table().id("driver.throttle")), brake_(simulation_->table().id("driver.brake")),
      steering_(simulation_->table().id("driver.steering")) {
    for (SignalId id = 0; id < simulation_->table().size(); ++id) {
        const std::string& name = simulation_->table()[id].name;
        if (name == "body.roll" || (name.starts_with("unit.") && name.ends_with(".body.roll"))) {
            rolls_.push_back(id);
        }
    }
}

ProvingDrive::ProvingDrive(const ProvingJob& job, const DriveStart& start)
    : ProvingDrive(job, simulation_for(job, start), nullptr) {
    set("driver.auto_clutch", 1);
    for (const auto& [input, value] : start.inputs) {
        set(input, value);
    }
    ticker_.start();
    hands_.begin(straight_, false, false, simulation_->signals());
    prepare_traces(start.traces);
}

ProvingDrive::ProvingDrive(const ProvingJob& job, Simulation& simulation, Port& driver,
                           const std::vector<TracedSignal>& traces)
    : ProvingDrive(job, std::nullopt, &simulation) {
    hands_task_ = Hands::off;
    ticker_.attach(driver);
    ticker_.start();
    prepare_traces(traces);
}

void ProvingDrive::prepare_traces(const std::vector<TracedSignal>& traces) {
    for (const TracedSignal& trace : traced_ ? traces : std::vector<TracedSignal>()) {
        Chart chart{trace.title, "time, s", trace.unit};
        const bool by_wheel = trace.signal.starts_with("wheel.*.");
        for (std::size_t w = 0; w < (by_wheel ? facts().wheel_loads.size() : 1); ++w) {
            const std::string prefix = wheel_prefix(w);
            if (const auto id = simulation_->table().find(replaced(trace.signal, "wheel.*.", prefix))) {
                traces_.push_back({*id, charts_.size(), chart.lines.size(), trace.scale});
                chart.lines.push_back({.label = by_wheel ? split(prefix, '.').at(1) : "",
                                       .dashed = w % 2 == 1,
                                       .colour = static_cast<int>(w / 2)});
            }
        }
        charts_.push_back(std::move(chart));
    }
    record();
}

double ProvingDrive::operator[](std::string_view signal) const {
    const auto id = simulation_->table().find(signal);
    return id ? simulation_->signals()[*id] : 0;
}

void ProvingDrive::set(std::string_view input, double value) {
    if (const auto id = simulation_->table().find(input)) {
        simulation_->inputs()[*id] = value;
    }
}

std::vector<double> ProvingDrive::wheels(std::string_view signal) const {
    std::vector<double> values(facts().wheel_loads.size());
    for (std::size_t w = 0; w < values.size(); ++w) {
        values[w] = (*this)[wheel_prefix(w).append(signal)];
    }
    return values;
}

double ProvingDrive::wheel_speed() const {
    const auto signals = simulation_->signals();
    const double range = signals[low_range_] != 0 ? vehicle_->driveline().final_drive.low_range : 1;
    return signals[output_speed_] / (facts().final_gearing * range);
}

void ProvingDrive::follow(const GroundPath& path) {
    hands_.begin(path, false, false, simulation_->signals());
    hands_task_ = Hands::path;
}

void ProvingDrive::steer(double angle, double rate) {
    hands_task_ = Hands::angle;
    rim_angle_ = angle;
    rim_rate_ = rate;
}

void ProvingDrive::hold_speed(double speed) {
    feet_task_ = Feet::speed;
    held_speed_ = speed;
}

void ProvingDrive::crawl(double speed) {
    const DrivelineSettings& driveline = vehicle_->driveline();
    const double range = (*this)["transfer_case.low_range"] != 0 ? driveline.final_drive.low_range : 1;
    const double pull = driveline.engine.curves.full_load.greatest() * range / vehicle_->speed_in_gear(1, 1);
    feet_task_ = Feet::crawl;
    held_speed_ = speed;
    crawl_gain_ = std::min(2 * facts().mass / pull, 1.0);
}

void ProvingDrive::release_pedals() {
    feet_task_ = Feet::off;
    simulation_->inputs()[throttle_] = simulation_->inputs()[brake_] = 0;
}

void ProvingDrive::work_crawl() {
    constexpr double learning_time = 1; // s
    constexpr double brake_share = 0.4; // of the throttle's gain, as brakes are stronger than engines
    const double correction = crawl_gain_ * (held_speed_ - wheel_speed());
    crawl_effort_ = limited(crawl_effort_ + correction * ticker_.step_length() / learning_time, 1);
    const double effort = crawl_effort_ + correction;
    simulation_->inputs()[throttle_] = clamp01(effort);
    simulation_->inputs()[brake_] = clamp01(-brake_share * effort);
}

void ProvingDrive::work_controls() {
    const auto inputs = simulation_->inputs();
    if (hands_task_ == Hands::path) {
        inputs[steering_] = hands_.steer(simulation_->signals());
    } else if (hands_task_ == Hands::angle) {
        inputs[steering_] = move_towards(inputs[steering_], rim_angle_, rim_rate_ * ticker_.step_length());
    }
    if (feet_task_ == Feet::speed) {
        // In a bend with sideslip, a steady speed is felt as an acceleration along the body.
        const auto signals = simulation_->signals();
        const double steady = -signals[yaw_rate_] * signals[side_speed_];
        const Pedals pedals =
            foot_.press(steady + limited((held_speed_ - speed()) / closing_time, 2), signals);
        inputs[throttle_] = pedals.throttle;
        inputs[brake_] = pedals.brake;
    } else if (feet_task_ == Feet::crawl) {
        work_crawl();
    }
}

void ProvingDrive::record() {
    if (traces_.empty() || time() < next_record_) {
        return;
    }
    next_record_ = time() + record_period - 1e-9;
    for (const Trace& trace : traces_) {
        charts_[trace.chart].lines[trace.line].points.push_back(
            {time(), trace.scale * simulation_->signals()[trace.signal]});
    }
}

bool ProvingDrive::run_until(double seconds, const std::function<bool()>& done) {
    const long ticks = std::max(std::lround(look_period / ticker_.step_length()), 1L);
    const SignalId yaw = simulation_->table().id("body.yaw");
    for (const double end = time() + seconds - ticker_.step_length() / 2; time() < end;) {
        for (long tick = 0; tick < ticks; ++tick) {
            work_controls();
            ticker_.advance();
        }
        if (ticker_.latched_fault() == Fault::non_finite_state) {
            throw DriveBrokeDown(fmt::format(
                "The simulation broke down after {:.2f} s; a smaller run.step may help.", time()));
        }
        // A vehicle that runs straight by itself is left to, so that steering adds no drag.
        if (hands_task_ == Hands::straight && std::abs(simulation_->signals()[yaw]) > 0.1 * degree) {
            follow(straight_);
        }
        record();
        if (done()) {
            return true;
        }
    }
    return false;
}

void ProvingDrive::run(double seconds, const std::function<void()>& look) {
    run_until(seconds, [&] {
        if (look) {
            look();
        }
        return false;
    });
}

bool ProvingDrive::is_tipping() const {
    const std::vector<double> loads = wheels("load");
    std::array<int, 2> lifted_less_standing{};
    for (std::size_t w = 0; w < loads.size(); ++w) {
        if (const double at_rest = facts().wheel_loads[w]; at_rest > 0) {
            lifted_less_standing.at(w % 2) += loads[w] < lifted_share * at_rest ? 1 : -1;
        }
    }
    return std::ranges::max(lifted_less_standing) > 0 || greatest_roll() > leaning_over;
}

double ProvingDrive::greatest_roll() const {
    double greatest = 0;
    for (const SignalId roll : rolls_) {
        greatest = std::max(greatest, std::abs(simulation_->signals()[roll]));
    }
    return greatest;
}

double ProvingDrive::grip_used() const {
    const std::vector<double> loads = wheels("load");
    const std::vector<double> along = wheels("fx");
    const std::vector<double> across = wheels("fy");
    double used = 0;
    for (std::size_t w = 0; w + 1 < loads.size(); w += 2) {
        if (const double load = loads[w] + loads[w + 1]; load > 0) {
            const double force = std::hypot(along[w], across[w]) + std::hypot(along[w + 1], across[w + 1]);
            used = std::max(used, force / (facts().friction * load));
        }
    }
    return used;
}

std::vector<Chart> ProvingDrive::charts() const {
    return charts_;
}

TracedSignal speed_trace() {
    return {"body.vx", "Speed", "km/h", 1 / kilometre_an_hour};
}

TracedSignal engine_speed_trace() {
    return {"engine.speed", "Engine speed", "rpm", 1 / rpm};
}

TracedSignal wheel_load_trace() {
    return {"wheel.*.load", "Wheel loads", "kN", 1e-3};
}

TracedSignal yaw_rate_trace() {
    return {"body.yaw_rate", "Yaw rate", "deg/s", 1 / degree};
}

} // namespace driveloop
