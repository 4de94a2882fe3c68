#include "io/udp/link_server.h"

#include "io/files/signal_selection.h"
#include "io/text/strings.h"
#include "rt_core/loop/host_clock.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace driveloop {
namespace {

constexpr std::size_t most_peers = 64;
constexpr std::ptrdiff_t most_subscribers = 16;
constexpr std::int64_t lease_ns = 5'000'000'000;
constexpr std::int64_t refusal_gap_ns = 10'000'000;
constexpr std::size_t longest_name = 200;
constexpr std::size_t most_patterns = 100; // each is a search of the table, while the cockpit waits

bool is_subscribed(const Peer& peer) {
    return !peer.subscription.signals.empty();
}

bool is_request(const DatagramBody& body) {
    return std::holds_alternative<ListRequest>(body) || std::holds_alternative<Subscribe>(body) ||
           std::holds_alternative<Inputs>(body) || std::holds_alternative<Goodbye>(body);
}

bool has_long_name(const std::vector<std::string>& names) {
    return std::ranges::any_of(names, [](const std::string& name) { return name.size() > longest_name; });
}

/// Throws BadInput at the first unknown name, so that only one costs a search for what was meant.
std::vector<SignalId> signals_named(const SignalTable& table, const std::vector<std::string>& names) {
    std::vector<SignalId> signals;
    std::vector<bool> chosen(table.size());
    std::size_t patterns = 0;
    for (const std::string& list : names) {
        for (const std::string& name : split(list, ',')) {
            const std::optional<SignalId> exact = table.find(name);
            if (!exact && ++patterns > most_patterns) {
                throw BadInput({}, fmt::format("a subscription may have {} patterns", most_patterns),
                               "Give wider ones, or exact names.");
            }
            for (const SignalId id : exact ? std::vector{*exact} : select_signals(table, name)) {
                if (!chosen[id]) {
                    chosen[id] = true;
                    signals.push_back(id);
                }
            }
        }
    }
    return signals;
}

} // namespace

LinkServer::LinkServer(const UdpSettings& settings, const SignalTable& table, double step, bool lockstep,
                       Send send)
    : table_(&table), step_(step),
      ticks_per_input_(lockstep ? static_cast<std::uint32_t>(settings.ticks_per_input) : 0),
      takes_cockpit_(settings.cockpit),
      on_goodbye_(settings.end_on_goodbye ? Fault::exiting : Fault::not_armed),
      silence_ns_(std::llround(settings.silence * ns_per_s)), allowed_(settings.allow),
      send_(std::move(send)), seat_(table, silence_ns_, lockstep), guard_(table, step) {
    for (const UdpDestination& destination : settings.destinations) {
        destinations_.push_back(
            {.endpoint = destination.endpoint,
             .subscription = {.request = {destination.signals, destination.rate},
                              .signals =
                                  select_signals(table, fmt::to_string(fmt::join(destination.signals, ",")),
                                                 destination.origin)}});
    }
}

void LinkServer::receive(const Endpoint& from, std::span<const std::uint8_t> bytes, std::int64_t now) {
    now_ = now;
    ++(counts_.*judge(from, bytes));
}

LinkServer::Verdict LinkServer::judge(const Endpoint& from, std::span<const std::uint8_t> bytes) {
    if (allowed_.empty() ? !from.address.is_loopback() : std::ranges::count(allowed_, from.address) == 0) {
        return &UdpCounts::not_allowed;
    }
    const std::optional<Datagram> datagram = decode(bytes);
    if (!datagram || !is_request(datagram->body)) {
        return &UdpCounts::malformed;
    }
    Peer& peer = peer_at(from);
    if (datagram->version != link_version) {
        return refuse(peer, {0, fmt::format("this simulator speaks version {} of the link", link_version)},
                      &UdpCounts::wrong_version);
    }
    const SequenceCheck::Order order = peer.received.order_of(*datagram);
    if (order == SequenceCheck::Order::stale) {
        return &UdpCounts::stale;
    }
    if (order == SequenceCheck::Order::repeated) {
        answer_again(peer, datagram->stamp);
        return &UdpCounts::repeated;
    }
    const Verdict verdict = obey(peer, *datagram);
    if (verdict == &UdpCounts::accepted) {
        peer.received.accept(*datagram);
        peer.heard_ns = now_;
        if (peer.subscription.run != datagram->stamp.run) {
            peer.subscription = {};
        }
    }
    return verdict;
}

LinkServer::Verdict LinkServer::obey(Peer& peer, const Datagram& datagram) {
    if (const auto* inputs = std::get_if<Inputs>(&datagram.body)) {
        return drive(peer, datagram.stamp, *inputs);
    }
    if (const auto* request = std::get_if<Subscribe>(&datagram.body)) {
        return subscribe(peer, datagram.stamp, *request);
    }
    if (const auto* request = std::get_if<ListRequest>(&datagram.body)) {
        SignalPage page = page_of(*table_, request->first);
        page.step = step_;
        page.ticks_per_input = ticks_per_input_;
        send(peer, std::move(page));
        return &UdpCounts::accepted;
    }
    if (seat_.is_held_by(peer.endpoint) && datagram.stamp.run == cockpit().latest.stamp.run) {
        seat_.vacate(on_goodbye_);
    }
    peer.subscription = {};
    return &UdpCounts::accepted;
}

LinkServer::Verdict LinkServer::subscribe(Peer& peer, const Stamp& stamp, const Subscribe& request) {
    if (!std::isfinite(request.rate)) {
        return &UdpCounts::non_finite;
    }
    if (request.rate < 0 || has_long_name(request.names)) {
        return &UdpCounts::malformed;
    }
    if (request == peer.subscription.request && stamp.run == peer.subscription.run) {
        return &UdpCounts::accepted;
    }
    const auto others = std::ranges::count_if(
        peers_, [&](const auto& entry) { return &entry.second != &peer && is_subscribed(entry.second); });
    if (others >= most_subscribers && !seat_.is_held_by(peer.endpoint)) {
        return refuse(peer, {stamp.sequence, fmt::format("there are {} subscribers already", others), true});
    }
    try {
        peer.subscription = {
            .request = request, .run = stamp.run, .signals = signals_named(*table_, request.names)};
    } catch (const BadInput& error) {
        const Problem& problem = error.problems().front();
        return refuse(peer, {stamp.sequence, problem.cause + ". " + problem.remedy});
    }
    return &UdpCounts::accepted;
}

LinkServer::Verdict LinkServer::drive(Peer& peer, const Stamp& stamp, const Inputs& inputs) {
    if (!std::ranges::all_of(inputs.values, [](double value) { return std::isfinite(value); })) {
        return refuse(peer, {stamp.sequence, "an input is not a finite number"}, &UdpCounts::non_finite);
    }
    if (has_long_name(inputs.names)) {
        return &UdpCounts::malformed;
    }
    if (!takes_cockpit_) {
        return refuse(peer, {stamp.sequence, "this link takes no inputs: its rig has cockpit = false"});
    }
    if (!seat_.is_open_to(peer.endpoint, now_)) {
        return refuse(peer, {stamp.sequence, "another cockpit is driving", true}, &UdpCounts::second_cockpit);
    }
    for (const std::string& name : inputs.names) {
        if (!seat_.takes(name)) {
            const auto nearest = nearest_name(name, seat_.input_names());
            return refuse(
                peer, {stamp.sequence, fmt::format("\"{}\" is not an input that a cockpit can set{}", name,
                                                   nearest ? ". Did you mean " + *nearest + "?" : "")});
        }
    }
    if (ticks_per_input_ > 0 && answer_.answered != cockpit().commands) {
        return refuse(peer, {stamp.sequence, "the input before this one has not been answered yet", true});
    }
    seat_.obey(peer.endpoint, stamp, inputs, now_);
    return &UdpCounts::accepted;
}

LinkServer::Verdict LinkServer::refuse(Peer& peer, Refusal refusal, Verdict verdict) {
    if (now_ >= peer.next_refusal_ns) {
        peer.next_refusal_ns = now_ + refusal_gap_ns;
        send(peer, std::move(refusal));
    }
    return verdict;
}

void LinkServer::answer_again(Peer& peer, const Stamp& stamp) {
    if (!is_stepping(peer) || stamp.sequence != cockpit().latest.stamp.sequence) {
        return;
    }
    seat_.keep_alive(now_);
    if (answer_.answered == cockpit().commands) {
        send_outputs(peer, answer_, answer_.signals, false);
    }
}

Peer& LinkServer::peer_at(const Endpoint& endpoint) {
    if (peers_.size() >= most_peers && !peers_.contains(endpoint)) {
        // The longest unheard makes room, but never the cockpit or a subscriber: there are fewer of those.
        peers_.erase(std::ranges::min_element(peers_, {}, [&](const auto& entry) {
            return std::pair(seat_.is_held_by(entry.first) || is_subscribed(entry.second),
                             entry.second.heard_ns);
        }));
    }
    return peers_.try_emplace(endpoint, Peer{.endpoint = endpoint}).first->second;
}

void LinkServer::take_frame(const LinkFrame& frame, std::int64_t now) {
    now_ = now;
    frame_ = frame;
    frame_ns_ = now;
    if (frame.answered != answer_.answered) {
        answer_ = frame;
        send_outputs(peer_at(seat_.holder()), answer_, answer_.signals, false);
    }
}

void LinkServer::serve(std::int64_t now) {
    now_ = now;
    seat_.notice_silence(now);
    for (auto& [endpoint, peer] : peers_) {
        if (is_subscribed(peer) && now - peer.heard_ns > lease_ns && !seat_.is_held_by(endpoint)) {
            peer.subscription = {};
        }
    }
    stream(now - frame_ns_ > silence_ns_);
}

void LinkServer::stream(bool to_rest) {
    if (frame_.signals.empty()) {
        return;
    }
    guard_.follow(frame_.signals, to_rest, now_);
    // Ticks set the rhythm while they come. When one is overdue, the wall clock takes over.
    const bool overdue = to_seconds(now_ - frame_ns_) > 2 * step_;
    for_each_peer([&](Peer& peer) {
        const Subscription& feed = peer.subscription;
        if (!is_subscribed(peer) || is_stepping(peer)) {
            return;
        }
        const double period = feed.request.rate > 0 ? std::max(step_, 1 / feed.request.rate) : step_;
        const auto slot = [&](std::uint64_t tick) {
            return std::floor((static_cast<double>(tick) * step_ / period) + 1e-6);
        };
        if (!feed.sent_tick || slot(frame_.tick) != slot(*feed.sent_tick) ||
            (overdue && to_seconds(now_ - feed.sent_ns) >= period)) {
            send_outputs(peer, frame_, guard_.values(), to_rest);
        }
    });
}

bool LinkServer::wind_up(std::int64_t now) {
    now_ = now;
    stream(true);
    bool at_rest = true;
    for_each_peer([&](const Peer& peer) {
        at_rest = at_rest && std::ranges::none_of(peer.subscription.signals, [&](SignalId id) {
                      return guard_.moves(id) && guard_.values()[id] != 0;
                  });
    });
    if (!at_rest) {
        return false;
    }
    for_each_peer([&](Peer& peer) {
        if (is_subscribed(peer) && !frame_.signals.empty()) {
            send_outputs(peer, frame_, guard_.values(), true);
        }
        if (is_subscribed(peer) || seat_.is_held_by(peer.endpoint)) {
            send(peer, Goodbye{});
        }
    });
    return true;
}

void LinkServer::send_outputs(Peer& peer, const LinkFrame& frame, std::span<const double> values,
                              bool stalled) {
    Subscription& feed = peer.subscription;
    feed.sent_tick = frame.tick;
    feed.sent_ns = now_;
    const std::size_t count = feed.signals.size();
    const std::size_t parts = std::max<std::size_t>(1, (count + values_per_part - 1) / values_per_part);
    for (std::size_t part = 0; part < parts; ++part) {
        Outputs outputs{.tick = frame.tick,
                        .time = frame.time,
                        .input = frame.input,
                        .stalled = stalled,
                        .part = static_cast<std::uint16_t>(part),
                        .parts = static_cast<std::uint16_t>(parts)};
        for (std::size_t i = part * values_per_part; i < std::min(count, (part + 1) * values_per_part); ++i) {
            outputs.signals.push_back(static_cast<std::uint32_t>(feed.signals[i]));
            outputs.values.push_back(values[feed.signals[i]]);
        }
        send(peer, std::move(outputs));
    }
}

void LinkServer::send(const Peer& peer, DatagramBody body) {
    const Stamp stamp{run_, counts_.sent + counts_.send_errors + 1, now_};
    ++(send_(peer.endpoint, encode({stamp, std::move(body)})) ? counts_.sent : counts_.send_errors);
}

bool LinkServer::is_stepping(const Peer& peer) const noexcept {
    return ticks_per_input_ > 0 && seat_.is_held_by(peer.endpoint);
}

void LinkServer::for_each_peer(const std::function<void(Peer&)>& action) {
    std::ranges::for_each(destinations_, action);
    for (auto& [endpoint, peer] : peers_) {
        action(peer);
    }
}

} // namespace driveloop
