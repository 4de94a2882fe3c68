#include "tools/view/live_source.h"

#include "drivers/can/byte_streams.h"
#include "io/text/text_file.h"

#include <cmath>

namespace driveloop {
namespace {

constexpr std::size_t longest_message = 256 * mebibyte; ///< a run's settings may carry its terrain
constexpr std::size_t frames_kept = 16;
constexpr int most_messages_a_picture = 2000;
constexpr double greatest_delay = 0.06; ///< s

} // namespace

LiveSource::LiveSource(Descriptor connection) : stream_({std::move(connection), longest_message}) {}

void LiveSource::call(double elapsed) {
    if (calling_ && is_connected(calling_)) {
        stream_.emplace(std::move(calling_), longest_message);
    } else if (until_call_ -= elapsed; simulator_ && until_call_ <= 0) {
        calling_ = begin_tcp_connection(*simulator_);
        until_call_ = 1;
    }
}

void LiveSource::receive(const Passing& passing) {
    for (int count = 0; stream_ && !new_run_ && count < most_messages_a_picture; ++count) {
        std::optional<ViewMessage> message = stream_->receive();
        if (!message) {
            return;
        }
        if (auto* run = std::get_if<ViewRun>(&*message)) {
            new_run_ = std::move(*run);
            frames_.clear();
        } else if (const auto* banner = std::get_if<ViewBanner>(&*message)) {
            banner_ = banner->text;
        } else if (auto* frame = std::get_if<ViewFrame>(&*message);
                   frame != nullptr && std::isfinite(frame->time)) {
            if (!frames_.empty() && frame->time <= frames_.back().time) {
                frames_.clear();
            }
            passing(frames_.emplace_back(std::move(*frame)));
            frames_.erase(frames_.begin(), frames_.begin() + (frames_.size() > frames_kept ? 1 : 0));
            quiet_ = 0;
        }
    }
}

std::optional<BetweenFrames> LiveSource::advance(double elapsed, const Passing& passing) {
    quiet_ += elapsed;
    if (!stream_) {
        call(elapsed);
    }
    receive(passing);
    if (stream_ && stream_->garbled()) {
        throw BadInput({simulator_ ? to_string(*simulator_) : "standard input"},
                       "what answers is not the view link of this version of Driveloop",
                       "Give the address that the run printed, and use one version on both computers.");
    }
    if (stream_ && stream_->ended()) {
        stream_.reset();
        banner_.clear();
    }
    if (frames_.empty()) {
        return std::nullopt;
    }
    // The picture keeps its own pace, and is drawn only gently towards frames that arrive unevenly.
    const double newest = frames_.back().time;
    shown_ += elapsed;
    shown_ += std::min(2 * elapsed, 1.0) * (newest - delay - shown_);
    shown_ = quiet_ > greatest_delay ? newest : std::clamp(shown_, newest - greatest_delay, newest);
    return frames_around(frames_, shown_);
}

void LiveSource::send(const ViewControls& controls) {
    // Pedals can wait for the next picture, but a switch is moved only once.
    if (stream_ && (stream_->idle() || !controls.switches.empty() || controls.closed)) {
        stream_->send(controls);
    }
}

std::string LiveSource::banner() const {
    return !stream_ && simulator_ ? "Waiting for the simulator at " + to_string(*simulator_) : banner_;
}

} // namespace driveloop
