#include "tools/view_host/view_host.h"

#include "drivers/can/byte_streams.h"
#include "tools/view_host/message_stream.h"
#include "tools/view_host/view_channel.h"
#include "tools/view_host/window_process.h"

#include <poll.h>
#include <sys/socket.h>

#include <algorithm>
#include <chrono>
#include <condition_variable>
#include <iostream>
#include <list>
#include <mutex>
#include <thread>

namespace driveloop {
namespace {

using namespace std::chrono_literals;
using Steady = std::chrono::steady_clock;

constexpr std::size_t longest_controls = 16384; ///< bytes
constexpr int most_messages_a_turn = 64;
constexpr int socket_buffer = 65536; ///< bytes
constexpr int turn_ms = 3;
constexpr auto patience = 20s; ///< for the window to open, or to load a run

struct Viewer {
    MessageStream stream;
    bool own = false;
    // The last of each that it was sent.
    std::uint64_t run = 0;
    std::uint64_t frame = 0;
    std::string banner;

    std::optional<std::uint64_t> shows; ///< the run, once it has spoken
    Steady::time_point heard;
};

} // namespace

class ViewHost::Server {
public:
    Server(ViewSettings given, bool window) : settings(std::move(given)) {
        if (settings.listen) {
            listener_ = listen_on_tcp(*settings.listen, settings.origin);
        }
        thread_ = std::jthread([this](const std::stop_token& stop) { work(stop); });
        has_window = window && open_window();
    }

    void serve(const std::shared_ptr<ViewChannel>& channel) {
        std::unique_lock lock(mutex_);
        if (has_window && own_viewer() == nullptr) { // it was closed in an earlier run
            lock.unlock();
            has_window = open_window();
            lock.lock();
        }
        channel->run.number = ++runs_;
        channel_ = channel;
        driver_ = nullptr;
        frames_ = 0;
        changed_.wait_for(lock, patience, [&] { return !own_viewer() || own_viewer()->shows == runs_; });
    }

    void set_banner(const std::string& text) {
        const std::scoped_lock lock(mutex_);
        banner_ = text;
    }

    ViewSettings settings;
    bool has_window = false;

private:
    Viewer* own_viewer() {
        const auto found = std::ranges::find(viewers_, true, &Viewer::own);
        return found == viewers_.end() ? nullptr : &*found;
    }

    bool open_window() {
        Descriptor connection;
        window_.reset();
        try {
            window_.emplace(connection);
        } catch (const std::system_error& error) {
            std::cerr << "There is no view: " << error.what() << '\n';
            return false;
        }
        std::unique_lock lock(mutex_);
        viewers_.push_back({{std::move(connection), longest_controls}, true});
        changed_.wait_for(lock, patience, [&] { return !own_viewer() || own_viewer()->shows; });
        return own_viewer() != nullptr;
    }

    void work(const std::stop_token& stop) {
        std::vector<pollfd> watched;
        while (!stop.stop_requested()) {
            poll(watched.data(), watched.size(), watched.size() > 1 ? turn_ms : 10 * turn_ms);
            const std::scoped_lock lock(mutex_);
            admit();
            frames_ += channel_ && channel_->frames.collect() ? 1U : 0U;
            for (Viewer& viewer : viewers_) {
                listen_to(viewer);
                speak_to(viewer);
            }
            watch_driver();
            viewers_.remove_if([](const Viewer& viewer) { return viewer.stream.ended(); });
            watched = {{.fd = listener_.get(), .events = POLLIN}};
            for (const Viewer& viewer : viewers_) {
                watched.push_back({.fd = viewer.stream.descriptor(), .events = POLLIN});
            }
            changed_.notify_all();
        }
    }

    void admit() {
        IpAddress from;
        Descriptor connection = listener_ ? accept_tcp(listener_, from) : Descriptor();
        const bool allowed =
            settings.allow.empty() ? from.is_loopback() : std::ranges::count(settings.allow, from) > 0;
        if (connection && allowed && viewers_.size() < most_views) {
            // Left alone, the system would hoard megabytes of stale frames for a view that has stopped.
            setsockopt(connection.get(), SOL_SOCKET, SO_SNDBUF, &socket_buffer, sizeof socket_buffer);
            viewers_.push_back({{std::move(connection), longest_controls}});
        }
    }

    void listen_to(Viewer& viewer) {
        for (int count = 0; count < most_messages_a_turn; ++count) {
            const std::optional<ViewMessage> message = viewer.stream.receive();
            const auto* controls = message ? std::get_if<ViewControls>(&*message) : nullptr;
            if (controls == nullptr) {
                return;
            }
            viewer.shows = controls->run;
            viewer.heard = Steady::now();
            if (channel_ && controls->run == runs_ && (viewer.own || settings.drive)) {
                obey(viewer, *controls);
            }
        }
    }

    /// The first view to drive keeps the seat until it falls silent.
    void obey(Viewer& viewer, const ViewControls& controls) {
        if (viewer.own && controls.closed) {
            channel_->closed = true;
        }
        if (driver_ == nullptr && controls.pedals.driving) {
            driver_ = &viewer;
        }
        if (driver_ == &viewer) {
            channel_->seat.draft() = {controls.pedals};
            channel_->seat.post();
        }
        for (const auto& [name, value] : controls.switches) {
            if (const auto found = channel_->allowed.find(name); found != channel_->allowed.end()) {
                channel_->switches.put({found->second, value});
            }
        }
    }

    void watch_driver() {
        if (driver_ != nullptr && !channel_->closed &&
            (driver_->stream.ended() ||
             Steady::now() - driver_->heard > std::chrono::duration<double>(settings.silence))) {
            channel_->seat.draft() = {.silent = true};
            channel_->seat.post();
            driver_ = nullptr;
        }
        driver_ = driver_ != nullptr && driver_->stream.ended() ? nullptr : driver_;
    }

    void speak_to(Viewer& viewer) {
        if (channel_ && viewer.run != runs_ && viewer.stream.idle()) {
            ViewRun run = channel_->run;
            run.may_drive = viewer.own || settings.drive;
            viewer.stream.send(run);
            viewer.run = runs_;
            viewer.frame = 0;
        }
        if (viewer.stream.idle() && viewer.banner != banner_) {
            viewer.stream.send(ViewBanner{viewer.banner = banner_});
        }
        if (viewer.run == runs_ && viewer.frame != frames_ && viewer.stream.idle()) {
            viewer.stream.send(channel_->frames.latest());
            viewer.frame = frames_;
        }
    }

    std::optional<WindowProcess> window_; ///< it ends after its connection
    Descriptor listener_;
    std::mutex mutex_; ///< over all below; the loop never takes it
    std::condition_variable changed_;
    std::list<Viewer> viewers_;
    std::shared_ptr<ViewChannel> channel_;
    const Viewer* driver_ = nullptr;
    std::uint64_t runs_ = 0;
    std::uint64_t frames_ = 0;
    std::string banner_;
    std::jthread thread_;
};

ViewHost::ViewHost(const ViewSettings& settings, bool window)
    : server_(std::make_unique<Server>(settings, window)) {}

ViewHost::~ViewHost() = default;

void ViewHost::serve(const std::shared_ptr<ViewChannel>& channel) {
    server_->serve(channel);
}

void ViewHost::set_banner(const std::string& text) {
    server_->set_banner(text);
}

bool ViewHost::has_window() const {
    return server_->has_window;
}

bool ViewHost::can_drive() const {
    return has_window() || (address() && server_->settings.drive);
}

std::optional<Endpoint> ViewHost::address() const {
    return server_->settings.listen;
}

std::shared_ptr<ViewHost> open_views(bool window, const ViewSettings& settings) {
    if (!window && !settings.listen) {
        return nullptr;
    }
    auto host = std::make_shared<ViewHost>(settings, window);
    if (window && !host->has_window()) {
        std::cerr << "The run goes on without a view.\n";
    }
    if (const auto address = host->address()) {
        std::cerr << "Views may join with: driveloop view " + to_string(*address) + '\n';
    }
    return host->has_window() || host->address() ? host : nullptr;
}

} // namespace driveloop
