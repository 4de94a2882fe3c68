#include "io/udp/udp_link.h"

#include "io/udp/cockpit_feed.h"
#include "io/udp/link_server.h"
#include "io/udp/peer_socket.h"
#include "io/udp/tick_phase.h"
#include "rt_core/loop/host_clock.h"
#include "rt_core/loop/mailbox.h"
#include "rt_core/loop/real_time_thread.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <condition_variable>
#include <mutex>
#include <system_error>
#include <thread>

namespace driveloop {
namespace {

using namespace std::chrono_literals;

constexpr std::int64_t longest_reading = 250'000; // ns, so that a flood cannot hold up what is to be sent
constexpr std::int64_t shortest_rest = 100'000;   // ns, so that a flood is read in batches
constexpr auto unpaced_look = 1ms;
constexpr auto longest_await = 50ms;

std::unique_ptr<PeerSocket> bind_socket(const UdpSettings& settings) {
    try {
        return std::make_unique<PeerSocket>(settings.local);
    } catch (const std::system_error& error) {
        const std::string place = to_string(settings.local);
        if (error.code() == std::errc::address_in_use) {
            throw BadInput(settings.origin, fmt::format("the UDP port {} is in use", place),
                           fmt::format("Stop the program that holds it (`ss -ulpn sport = :{}` names it), or "
                                       "choose another with --set rig.udp.listen={}:PORT.",
                                       settings.local.port, place.substr(0, place.rfind(':'))));
        }
        throw BadInput(
            settings.origin, fmt::format("cannot listen on {}: {}", place, error.code().message()),
            "Use one of this host's own addresses (`ip address` lists them) and a port above 1023.");
    }
}

} // namespace

struct UdpLink::Parts {
    Parts(const UdpSettings& link, const SignalTable& table, double step, bool stepped)
        : settings(link), lockstep(stepped && link.cockpit), paced(!stepped), socket(bind_socket(link)),
          server(link, table, step, lockstep,
                 [this](const Endpoint& to, auto bytes) { return socket->send(to, bytes); }),
          phase(step), cockpit(server.cockpit()), frames({.signals = std::vector<double>(table.size())}),
          feed(table, lockstep ? std::nullopt : std::optional(std::llround(link.silence * ns_per_s))),
          thread([this](const std::stop_token& stop) { work(stop); }) {}

    void work(const std::stop_token& stop) {
        serve_loop_of_priority(paced ? settings.loop_priority : 0);
        const std::stop_callback wake_on_stop(stop, [this] { socket->wake(); });
        while (!stop.stop_requested()) {
            take_frame();
            receive();
            server.serve(monotonic_ns());
            publish();
            const std::int64_t now = monotonic_ns();
            socket->wait_until(paced ? phase.next_look(now)
                                     : now + std::chrono::nanoseconds(unpaced_look).count());
        }
        take_frame();
        while (!server.wind_up(monotonic_ns())) {
            std::this_thread::sleep_for(unpaced_look);
        }
        publish();
    }

    void take_frame() {
        if (frames.collect()) {
            const LinkFrame& frame = frames.latest();
            server.take_frame(frame, monotonic_ns());
            if (frame.wall_ns != 0) {
                phase.observe(frame.tick, frame.wall_ns);
            }
        }
    }

    void receive() {
        const std::int64_t began = monotonic_ns();
        std::optional<std::int64_t> others_began; // in this thread's processor time
        do {
            const auto received = socket->receive();
            if (!received) {
                break;
            }
            if (!others_began && !server.is_cockpit(received->from)) {
                others_began = clock.thread_time();
            }
            server.receive(received->from, received->bytes, monotonic_ns());
            if (server.is_cockpit(received->from)) {
                socket->favour(received->from);
            }
        } while (monotonic_ns() - began < longest_reading);
        // Other senders get a third of this thread's time at most, since it runs above all ordinary work.
        if (others_began) {
            const std::int64_t spent = clock.thread_time() - *others_began;
            socket->ignore_others_until(monotonic_ns() + std::max(2 * spent, shortest_rest));
        }
    }

    void publish() {
        const CockpitState& state = server.cockpit();
        const std::uint64_t events = state.commands + state.interruptions;
        const bool changed = std::exchange(published_events, events) != events;
        if (changed) {
            cockpit.draft() = state;
            cockpit.post();
        }
        {
            const std::scoped_lock lock(mutex);
            counts = server.counts();
        }
        if (changed) {
            news.notify_one();
        }
    }

    [[nodiscard]] bool cockpit_left() const noexcept {
        const CockpitState& state = cockpit.latest();
        return !state.live && state.interruption == Fault::exiting;
    }

    const UdpSettings settings;
    const bool lockstep;
    const bool paced;

    // The link's thread alone uses these.
    std::unique_ptr<PeerSocket> socket;
    LinkServer server;
    TickPhase phase;
    HostClock clock;
    std::uint64_t published_events = 0;

    // Between the threads. The loop takes the mutex only between ticks, in lockstep.
    Mailbox<CockpitState> cockpit;
    Mailbox<LinkFrame> frames;
    std::mutex mutex;
    std::condition_variable news;
    UdpCounts counts;

    // The loop alone uses these.
    CockpitFeed feed;
    bool started = false;
    int ticks_left = 0;         ///< of the command being stepped
    std::uint64_t stepping = 0; ///< its number
    std::uint64_t answered = 0;
    bool answer_waits = false;

    std::jthread thread;
};

UdpLink::UdpLink(const UdpSettings& settings, const SignalTable& table, double step, bool lockstep)
    : parts_(std::make_unique<Parts>(settings, table, step, lockstep)) {}

UdpLink::~UdpLink() = default;

void UdpLink::read(Tick& tick) noexcept {
    Parts& link = *parts_;
    if (!link.settings.cockpit) {
        return;
    }
    // The start never depends on how early the cockpit spoke, and in lockstep only await_ready() takes news.
    if (link.started && !link.lockstep) {
        link.cockpit.collect();
    }
    link.feed.apply(link.cockpit.latest(), tick);
}

void UdpLink::write(const Tick& tick) noexcept {
    Parts& link = *parts_;
    link.started = true;
    if (link.ticks_left == 1) {
        link.answered = link.stepping;
        link.answer_waits = true;
    }
    link.ticks_left = std::max(0, link.ticks_left - 1);
    LinkFrame& frame = link.frames.draft();
    frame.tick = tick.index;
    frame.time = tick.time;
    frame.wall_ns = tick.wall_ns;
    frame.input = link.feed.applied();
    frame.answered = link.answered;
    std::ranges::copy(tick.signals, frame.signals.begin());
    link.frames.post();
}

bool UdpLink::await_ready() {
    Parts& link = *parts_;
    if (!link.lockstep || !link.started || link.ticks_left > 0) {
        return true;
    }
    if (std::exchange(link.answer_waits, false)) {
        link.socket->wake();
    }
    std::unique_lock lock(link.mutex);
    link.news.wait_for(lock, longest_await, [&] { return link.cockpit.collect(); });
    if (link.cockpit.latest().commands == link.stepping) {
        return false;
    }
    link.stepping = link.cockpit.latest().commands;
    link.ticks_left = link.settings.ticks_per_input;
    return true;
}

bool UdpLink::finished() const noexcept {
    return parts_->cockpit_left() && parts_->ticks_left == 0;
}

void UdpLink::close() {
    if (parts_->thread.joinable()) {
        parts_->thread.request_stop();
        parts_->thread.join();
    }
}

std::string UdpLink::address() const {
    return to_string(parts_->socket->local());
}

UdpCounts UdpLink::counts() const {
    const std::scoped_lock lock(parts_->mutex);
    return parts_->counts;
}

} // namespace driveloop
