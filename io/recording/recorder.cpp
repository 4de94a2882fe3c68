#include "io/recording/recorder.h"

#include "io/recording/fingerprint.h"
#include "io/recording/mcap_writer.h"
#include "io/recording/recording_codec.h"
#include "io/text/problems.h"
#include "rt_core/loop/host_clock.h"
#include "rt_core/loop/ring.h"

#include <algorithm>
#include <chrono>
#include <cmath>
#include <system_error>
#include <thread>
#include <utility>

namespace driveloop {
namespace {

using namespace std::chrono_literals;

constexpr std::size_t block_ticks = 200;
constexpr auto flush_period = 500ms;
constexpr auto idle_wait = 2ms;
constexpr double queue_time = 4;                     // s of ticks that a stalled disk may fall behind
constexpr double largest_queue = 64 << 20U;          // bytes
constexpr std::size_t queued_can_frames = 1U << 16U; // 4 s of two full buses at 1 Mbit/s

struct Frame {
    std::uint64_t tick = 0;
    std::uint64_t loop_tick = 0; ///< CAN frames go by this, which neither stops nor goes back
    bool skipped = false;
    std::optional<Rewind> rewind; ///< since the frame before
    std::vector<double> inputs;
    std::vector<double> signals;
};

std::size_t queue_length(const SignalTable& table, double step) {
    const auto frame_bytes = static_cast<double>((table.size() + table.inputs().size()) * sizeof(double));
    return static_cast<std::size_t>(std::ceil(std::min(queue_time / step, largest_queue / frame_bytes)));
}

/// Tick 0, and the first tick on or after each multiple of 1 / rate: the rows of a CSV log.
bool is_sampled(std::uint64_t tick, double step, double rate) {
    constexpr double rounding = 1e-9; // s
    const auto periods = [&](std::uint64_t index) {
        return std::floor(((static_cast<double>(index) * step) + rounding) * rate);
    };
    return tick == 0 || periods(tick) != periods(tick - 1);
}

/// Lays frames out as the messages of a recording.
class RecordingWriter {
public:
    RecordingWriter(const RecorderSettings& settings, const SignalTable& table)
        : file_(settings.path, "driveloop " DRIVELOOP_VERSION), step_(settings.step),
          sample_rate_(std::min(settings.sample_rate, 1 / settings.step)),
          ticks_channel_(add_channel(ticks_topic, "Ticks")),
          sample_channel_(add_channel(sample_topic, "Sample")), end_channel_(add_channel(end_topic, "End")) {
        if (!settings.buses.empty()) {
            frames_channel_ = add_channel(frames_topic, "Frames");
        }
        if (settings.may_branch) {
            rewind_channel_ = add_channel(rewind_topic, "Rewind");
        }
        file_.write(add_channel(run_topic, "Run"), 0,
                    encode_run({.program_version = DRIVELOOP_VERSION,
                                .settings = settings.settings,
                                .step = step_,
                                .sample_rate = sample_rate_,
                                .table = table,
                                .buses = settings.buses,
                                .may_branch = settings.may_branch}));
        file_.flush();
    }

    void add(const Frame& frame) {
        if (frame.rewind) {
            end_block();
            file_.write(rewind_channel_, time_, encode_rewind(*frame.rewind));
            ticks_undone_ += frame.rewind->left_at - frame.rewind->back_to;
        }
        if (block_.size() == block_ticks || frame.tick != block_.first_tick + block_.size()) {
            end_block();
            block_.first_tick = frame.tick;
        }
        time_ = static_cast<std::uint64_t>(
            std::llround(static_cast<double>(frame.tick + ticks_undone_) * step_ * ns_per_s));
        block_.inputs.insert(block_.inputs.end(), frame.inputs.begin(), frame.inputs.end());
        block_.digests.push_back(digest(frame.signals));
        const auto checks = block_.checks.insert(block_.checks.end(), frame.signals.size(), 0);
        std::ranges::transform(frame.signals, checks, check_bits);
        if (is_sampled(frame.tick, step_, sample_rate_)) {
            file_.write(sample_channel_, time_, encode_sample({frame.tick, frame.signals}));
        }
    }

    void add(const BusFrame& frame) { can_frames_.push_back(frame); }

    void flush() {
        end_block();
        file_.flush();
    }

    void finish(std::uint64_t lost_ticks) {
        end_block();
        file_.write(end_channel_, time_, encode_end(lost_ticks));
        file_.finish();
    }

    [[nodiscard]] std::uint64_t size() const noexcept { return file_.size(); }

private:
    std::uint16_t add_channel(std::string_view topic, const std::string& table) {
        return file_.add_channel(topic, "driveloop.schema." + table, recording_schema());
    }

    void end_block() {
        if (!can_frames_.empty()) {
            file_.write(frames_channel_, time_, encode_frames(can_frames_));
            can_frames_.clear();
        }
        if (block_.size() > 0) {
            file_.write(ticks_channel_, time_, encode_ticks(block_));
            block_.first_tick += block_.size();
            block_.inputs.clear();
            block_.digests.clear();
            block_.checks.clear();
        }
    }

    McapWriter file_;
    double step_;
    double sample_rate_;
    std::uint16_t ticks_channel_;
    std::uint16_t sample_channel_;
    std::uint16_t end_channel_;
    std::uint16_t frames_channel_ = 0;
    std::uint16_t rewind_channel_ = 0;
    std::uint64_t ticks_undone_ = 0; ///< by rewinding; the times of the file may not go back
    TickBlock block_;
    std::vector<BusFrame> can_frames_;
    std::uint64_t time_ = 0; ///< ns, of the newest frame
};

} // namespace

struct Recorder::Parts {
    Parts(const RecorderSettings& settings, const SignalTable& table)
        : has_buses(!settings.buses.empty()), inputs(table.inputs()), writer(settings, table),
          queue(queue_length(table, settings.step),
                {.inputs = std::vector<double>(inputs.size()), .signals = std::vector<double>(table.size())}),
          can_frames(settings.buses.empty() ? 1 : queued_can_frames),
          thread([this](const std::stop_token& stop) { work(stop); }) {}

    /// After an error nothing more is written, so the file stays readable as far as it goes.
    bool attempt(const auto& action) {
        try {
            if (report.error.empty()) {
                action();
            }
        } catch (const std::exception& error) {
            report.error = error.what();
            failed = true;
        }
        return report.error.empty();
    }

    void take(const Frame& frame) {
        if (!frame.skipped) {
            ++(attempt([&] { writer.add(frame); }) ? report.ticks : report.lost_ticks);
        }
        for (const BusFrame* next = can_frames.front(); next != nullptr && next->tick <= frame.loop_tick;
             next = can_frames.front()) {
            BusFrame entry = *next;
            entry.tick = frame.tick - std::min(frame.loop_tick - entry.tick, frame.tick);
            if (!frame.skipped) {
                attempt([&] { writer.add(entry); });
            }
            can_frames.pop();
        }
    }

    /// A quarter of the frames' queue is more than any one tick fills.
    [[nodiscard]] bool has_room() const noexcept {
        return !queue.full() && (!has_buses || can_frames.room() > queued_can_frames / 4);
    }

    void work(const std::stop_token& stop) {
        auto flush_due = std::chrono::steady_clock::now() + flush_period;
        // The stop is looked at first: whatever was queued before it is then certain to be seen.
        while (!stop.stop_requested() || queue.front() != nullptr) {
            if (const Frame* frame = queue.front()) {
                take(*frame);
                queue.pop();
            } else {
                std::this_thread::sleep_for(idle_wait);
            }
            if (const auto now = std::chrono::steady_clock::now(); now >= flush_due) {
                attempt([&] { writer.flush(); });
                flush_due = now + flush_period;
            }
        }
        report.lost_ticks += queue.lost();
        report.lost_frames = can_frames.lost();
        attempt([&] { writer.finish(report.lost_ticks); });
        report.bytes = writer.size();
    }

    bool has_buses;
    std::vector<SignalId> inputs;
    RecordingWriter writer;
    Ring<Frame> queue;
    Ring<BusFrame> can_frames;
    std::uint64_t loop_ticks = 0; ///< these three are the loop's
    std::uint64_t last_tick = 0;
    std::optional<Rewind> unsent_rewind;
    std::atomic<bool> failed{false};
    RecorderReport report; ///< the thread's, until it is joined
    std::jthread thread;
};

Recorder::Recorder(const RecorderSettings& settings, const SignalTable& table) {
    try {
        parts_ = std::make_unique<Parts>(settings, table);
    } catch (const std::system_error& error) {
        throw BadInput({settings.path}, "cannot write the recording: " + error.code().message(),
                       "Name a file in a folder that exists, that you may write to and that has room.");
    }
}

Recorder::~Recorder() = default;

void Recorder::write(const Tick& tick) noexcept {
    std::optional<Rewind>& rewind = parts_->unsent_rewind;
    if (tick.index > 0 && tick.index <= parts_->last_tick) {
        // Rewinds between which every tick was lost count as one.
        rewind = rewind ? Rewind{rewind->left_at, std::min(rewind->back_to, tick.index - 1)}
                        : Rewind{parts_->last_tick, tick.index - 1};
    }
    parts_->last_tick = tick.index;
    const std::uint64_t loop_tick = parts_->loop_ticks++;
    if (Frame* frame = parts_->queue.claim()) {
        frame->tick = tick.index;
        frame->loop_tick = loop_tick;
        frame->skipped = false;
        frame->rewind = std::exchange(rewind, std::nullopt);
        std::ranges::transform(parts_->inputs, frame->inputs.begin(),
                               [&](SignalId id) { return tick.inputs[id]; });
        std::ranges::copy(tick.signals, frame->signals.begin());
        parts_->queue.push();
    }
}

void Recorder::skip() noexcept {
    const std::uint64_t loop_tick = parts_->loop_ticks++;
    if (Frame* frame = parts_->queue.full() ? nullptr : parts_->queue.claim()) {
        frame->loop_tick = loop_tick;
        frame->skipped = true;
        parts_->queue.push();
    }
}

bool Recorder::is_failing() const noexcept {
    return parts_->failed || parts_->queue.lost() > 0 || parts_->can_frames.lost() > 0;
}

bool Recorder::await_ready() {
    if (!parts_->has_room()) {
        std::this_thread::sleep_for(idle_wait);
    }
    return parts_->has_room();
}

Ring<BusFrame>& Recorder::can_frames() noexcept {
    return parts_->can_frames;
}

RecorderReport Recorder::close() {
    if (parts_->thread.joinable()) {
        parts_->thread.request_stop();
        parts_->thread.join();
    }
    return parts_->report;
}

} // namespace driveloop
