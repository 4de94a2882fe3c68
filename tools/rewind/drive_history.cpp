#include "tools/rewind/drive_history.h"

#include "rt_core/loop/ring.h"
#include "rt_core/world/saved_state.h"
#include "tools/run/scripts.h"

#include <algorithm>
#include <bit>
#include <chrono>
#include <cmath>
#include <deque>
#include <thread>
#include <utility>

namespace driveloop {
namespace {

constexpr double saving_period = 1;         // s
constexpr double queue_time = 10;           // s that the twin may fall behind
constexpr double largest_queue = 32 << 20U; // bytes
constexpr std::chrono::milliseconds idle_wait{2};

struct Message {
    std::uint64_t tick = 0;
    bool wind = false;          ///< to that tick; otherwise drive it
    std::vector<double> inputs; ///< in the order of SignalTable::inputs()
};

/// A saved state, and what was asked of the drive from there on.
struct Stretch {
    /// Few inputs change in a tick, so only those are kept.
    struct Change {
        std::uint32_t ticks_later = 0;
        std::uint32_t place = 0;
        double value = 0;
    };

    std::uint64_t tick = 0;
    SavedState state;
    Scripts scripts;
    std::vector<double> inputs; ///< of that tick
    std::vector<Change> changes;
};

Tick tick_of(Simulation& simulation, std::uint64_t index) {
    return {.index = index,
            .time = static_cast<double>(index) * simulation.step_length(),
            .inputs = simulation.inputs(),
            .signals = simulation.signals()};
}

std::size_t queue_length(const Simulation& simulation) {
    const auto bytes = static_cast<double>(simulation.table().inputs().size() * sizeof(double));
    return static_cast<std::size_t>(std::min(queue_time / simulation.step_length(), largest_queue / bytes));
}

} // namespace

Tick drive_tick(Simulation& simulation, Scripts& scripts, std::uint64_t index) {
    Tick tick = tick_of(simulation, index);
    scripts.read(tick);
    index == 0 ? simulation.start() : simulation.step();
    scripts.write(tick);
    return tick;
}

struct DriveHistory::Twin {
    Twin(Simulation& loop_simulation, Scripts& loop_scripts, DriveWatcher& drive_watcher)
        : its_simulation(loop_simulation), its_scripts(loop_scripts), watcher(drive_watcher),
          ids(loop_simulation.table().inputs()), simulation(loop_simulation), scripts(loop_scripts),
          inputs(ids.size()), queue(queue_length(simulation), {.inputs = inputs}),
          thread([this](const std::stop_token& stop) { work(stop); }) {}

    [[nodiscard]] std::uint64_t ticks_in(double time) const {
        return static_cast<std::uint64_t>(std::ceil(time / simulation.step_length()));
    }

    Tick drive(std::uint64_t index) {
        const std::span<double> all = simulation.inputs();
        for (std::size_t place = 0; place < ids.size(); ++place) {
            all[ids[place]] = inputs[place];
        }
        return drive_tick(simulation, scripts, index);
    }

    std::deque<Stretch>::iterator stretch_after(std::uint64_t index) {
        return std::ranges::upper_bound(stretches, index, {}, &Stretch::tick);
    }

    void go_to(std::uint64_t index) {
        const Stretch& stretch = *std::prev(stretch_after(index));
        stretch.state.restore(simulation);
        scripts = stretch.scripts;
        inputs = stretch.inputs;
        auto change = stretch.changes.begin();
        for (std::uint32_t later = 1; stretch.tick + later <= index; ++later) {
            for (; change != stretch.changes.end() && change->ticks_later == later; ++change) {
                inputs[change->place] = change->value;
            }
            drive(stretch.tick + later);
        }
    }

    void forget_after(std::uint64_t index) {
        stretches.erase(stretch_after(index), stretches.end());
        Stretch& last = stretches.back();
        std::erase_if(last.changes,
                      [&](const Stretch::Change& change) { return last.tick + change.ticks_later > index; });
    }

    void note_changes(const Message& message) {
        Stretch& last = stretches.back();
        for (std::uint32_t place = 0; place < inputs.size(); ++place) {
            if (std::bit_cast<std::uint64_t>(inputs[place]) !=
                std::bit_cast<std::uint64_t>(message.inputs[place])) {
                last.changes.push_back(
                    {static_cast<std::uint32_t>(message.tick - last.tick), place, message.inputs[place]});
            }
        }
    }

    void save() {
        const SavedState* earlier = stretches.empty() ? nullptr : &stretches.back().state;
        if (stretches.size() > 1 && stretches[1].tick + ticks_in(reach) <= latest) {
            // The oldest is written over. Freed, its memory would be cut up for smaller things, and more
            // taken.
            Stretch& reused = stretches.emplace_back(std::move(stretches.front()));
            stretches.pop_front();
            reused.tick = latest;
            reused.state.save(simulation, earlier);
            reused.scripts = scripts;
            reused.inputs = inputs;
            reused.changes.clear();
        } else {
            stretches.push_back({latest, SavedState(simulation, earlier), scripts, inputs});
        }
        earliest = stretches.front().tick;
    }

    void follow(const Message& message) {
        if (std::exchange(wound, false)) {
            forget_after(message.tick - 1);
            go_to(message.tick - 1);
        }
        if (!stretches.empty()) {
            note_changes(message);
        }
        inputs = message.inputs;
        latest = message.tick;
        const Tick tick = drive(latest);
        if (stretches.empty() || latest >= stretches.back().tick + ticks_in(saving_period)) {
            save();
        }
        watcher.follow(tick, scripts);
    }

    void wind(std::uint64_t wanted) {
        arrival = std::clamp(wanted, stretches.front().tick, latest);
        go_to(arrival);
        its_scripts = scripts;
        wound = true;
        watcher.wound_to(tick_of(simulation, arrival), scripts);
        ready.store(true, std::memory_order_release);
    }

    void work(const std::stop_token& stop) {
        // The stop is looked at first: whatever was queued before it is then certain to be seen.
        while (!stop.stop_requested() || queue.front() != nullptr) {
            if (const Message* message = queue.front()) {
                message->wind ? wind(message->tick) : follow(*message);
                queue.pop();
            } else {
                std::this_thread::sleep_for(idle_wait);
            }
        }
    }

    Simulation& its_simulation; ///< the loop's
    Scripts& its_scripts;
    DriveWatcher& watcher;
    const std::vector<SignalId> ids;

    // The twin's thread alone uses these, but for the simulation while it is `ready`.
    Simulation simulation;
    Scripts scripts;
    std::vector<double> inputs; ///< as its last tick began
    std::deque<Stretch> stretches;
    std::uint64_t latest = 0;
    std::uint64_t arrival = 0;
    bool wound = false; ///< since the last tick that was driven

    Ring<Message> queue;
    std::atomic<bool> ready{false};
    std::atomic<std::uint64_t> earliest{0};
    std::jthread thread;
};

DriveHistory::DriveHistory(Simulation& simulation, Scripts& scripts, DriveWatcher& watcher)
    : twin_(std::make_unique<Twin>(simulation, scripts, watcher)) {}

DriveHistory::~DriveHistory() = default;

bool DriveHistory::has_room() const noexcept {
    return !twin_->queue.full();
}

void DriveHistory::add(std::uint64_t index, std::span<const double> inputs) noexcept {
    if (Message* message = twin_->queue.claim()) {
        message->tick = index;
        message->wind = false;
        std::ranges::transform(twin_->ids, message->inputs.begin(), [&](SignalId id) { return inputs[id]; });
        twin_->queue.push();
    }
}

void DriveHistory::wind_to(std::uint64_t index) noexcept {
    if (Message* message = twin_->queue.claim()) {
        message->tick = index;
        message->wind = true;
        twin_->queue.push();
    }
}

std::optional<std::uint64_t> DriveHistory::arrive() noexcept {
    if (!twin_->ready.exchange(false, std::memory_order_acquire)) {
        return std::nullopt;
    }
    SavedState::trade(twin_->its_simulation, twin_->simulation);
    return twin_->arrival;
}

std::uint64_t DriveHistory::earliest() const noexcept {
    return twin_->earliest;
}

void DriveHistory::close() {
    if (!twin_->thread.joinable()) {
        return;
    }
    twin_->thread.request_stop();
    twin_->thread.join();
    if (twin_->wound) {
        twin_->wind(twin_->latest);
        arrive();
    }
}

} // namespace driveloop
