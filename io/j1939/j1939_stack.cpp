#include "io/j1939/j1939_stack.h"

#include "io/can/tie.h"

#include <algorithm>
#include <utility>

namespace driveloop {
namespace {

constexpr BitField name_field{0, 64};
constexpr unsigned most_occurrences = 126;
constexpr double rounding = 1e-9; // s

CanFrame claim_frame(const J1939NodeSettings& node, bool has_address) noexcept {
    CanFrame frame = j1939_frame(
        {.group = pgn::address_claim, .source = has_address ? node.address : j1939_null_address}, {});
    write_bits(frame.bytes(), name_field, node.name);
    return frame;
}

unsigned lamp_shift(WarningLamp lamp) noexcept {
    return 2 * static_cast<unsigned>(lamp);
}

} // namespace

std::optional<J1939Request> J1939Request::in(const CanFrame& frame) noexcept {
    const J1939Id id = J1939Id::of(frame.id);
    if (id.group != pgn::request || frame.size < 3) {
        return std::nullopt;
    }
    return J1939Request{static_cast<std::uint32_t>(read_bits(frame.data, {0, 24})), id.source,
                        id.destination};
}

J1939Stack::J1939Stack(const J1939Settings& settings, const std::string& prefix, const BusPlant& plant)
    : settings_(&settings), reports_(plant), sender_(settings.packets), receiver_(settings.packets),
      first_dm1_signal_(plant.table->id(prefix + "dm1.codes")) {
    for (const J1939NodeSettings& node : settings.nodes) {
        nodes_.push_back({&node, J1939Commands(node.role, settings, *plant.table)});
        for (const TroubleCodeSettings& code : node.codes) {
            nodes_.back().codes.push_back(
                {code.signal.empty() ? std::nullopt
                                     : std::optional(plant_signal(*plant.table, code.signal, code.origin))});
        }
    }
}

J1939Stack::Node* J1939Stack::node_at(std::uint8_t address) noexcept {
    const auto found = std::ranges::find_if(
        nodes_, [&](const Node& node) { return node.has_address && node.settings->address == address; });
    return found == nodes_.end() ? nullptr : &*found;
}

bool J1939Stack::may_speak(std::uint8_t address, double time) const noexcept {
    // Addresses that belong to a function may be used at once; for the others a rival gets time to object.
    const bool waits = address >= 128 && address <= 247 && time + rounding < settings_->claim_wait;
    return std::ranges::none_of(nodes_, [&](const Node& node) {
        return node.settings->address == address && (waits || !node.has_address);
    });
}

void J1939Stack::contest(const CanFrame& claim, FrameList& out, BusCounts& counts) noexcept {
    Node* node = node_at(J1939Id::of(claim.id).source);
    const std::uint64_t rival = read_bits(claim.data, name_field);
    if (node == nullptr || claim.size < classic_frame_bytes || rival == node->settings->name) {
        return;
    }
    node->has_address = node->settings->name < rival;
    out.add(claim_frame(*node->settings, node->has_address));
    if (!node->has_address) {
        ++counts.lost_addresses;
        sender_.cancel(node->settings->address);
    }
}

void J1939Stack::take_diagnosis(const J1939Message& dm1, double time) noexcept {
    if (dm1.id.group != pgn::dm1 || dm1.bytes.empty()) {
        return;
    }
    Diagnosis& diagnosis =
        diagnoses_[dm1.id.source] = {.until = time + settings_->dm1_timeout, .lamps = dm1.bytes[0]};
    for (std::size_t at = TroubleCode::first_byte; at + TroubleCode::bytes <= dm1.bytes.size();
         at += TroubleCode::bytes) {
        if (const TroubleCode code = TroubleCode::read(dm1.bytes.subspan(at)); code.is_real()) {
            diagnosis.first = diagnosis.codes++ == 0 ? code : diagnosis.first;
        }
    }
}

std::optional<J1939Message> J1939Stack::hear(const CanFrame& frame, const Tick& tick, FrameList& out,
                                             BusCounts& counts) noexcept {
    const J1939Id id = J1939Id::of(frame.id);
    if (id.group == pgn::address_claim) {
        contest(frame, out, counts);
    }
    for (Node& node : nodes_) {
        if (node.has_address &&
            (id.destination == node.settings->address || id.destination == j1939_global_address)) {
            node.commands.hear(frame, tick.time, counts);
        }
    }
    sender_.hear(frame, tick.time);
    const auto whole = receiver_.hear(frame, tick.time, node_at(id.destination) != nullptr, out);
    take_diagnosis(whole.value_or(J1939Message{id, frame.bytes()}), tick.time);
    return whole;
}

void J1939Stack::send_diagnosis(const Node& node, std::uint8_t to, FrameList& out) noexcept {
    dm1_[0] = 0;
    dm1_[1] = 0xFF; // no lamp flashes
    TroubleCode{}.write(std::span(dm1_).subspan(TroubleCode::first_byte));
    std::size_t size = TroubleCode::first_byte;
    for (std::size_t i = 0; i < node.codes.size(); ++i) {
        if (const TroubleCodeSettings& code = node.settings->codes[i]; node.codes[i].active) {
            dm1_[0] |= static_cast<std::uint8_t>(1U << lamp_shift(code.lamp));
            TroubleCode{code.spn, code.fmi, node.codes[i].occurrences}.write(std::span(dm1_).subspan(size));
            size += TroubleCode::bytes;
        }
    }
    const J1939Message message{
        {.group = pgn::dm1, .source = node.settings->address, .destination = to},
        std::span(dm1_).first(std::max(size, TroubleCode::first_byte + TroubleCode::bytes))};
    size > classic_frame_bytes ? sender_.send(message) : out.add(j1939_frame(message.id, message.bytes));
}

bool J1939Stack::answer(const J1939Request& request, FrameList& out) noexcept {
    for (const Node& node : nodes_) {
        const std::uint8_t address = node.settings->address;
        if (node.present && request.is_for({.group = pgn::address_claim, .source = address}) &&
            (node.has_address || request.asked == j1939_global_address)) {
            out.add(claim_frame(*node.settings, node.has_address));
        } else if (node.has_address && request.is_for({.group = pgn::dm1, .source = address})) {
            send_diagnosis(node, request.reply_to(), out);
        }
    }
    return request.group == pgn::address_claim || request.group == pgn::dm1;
}

void J1939Stack::refuse(const J1939Request& request, FrameList& out) noexcept {
    constexpr std::uint8_t negative = 1;
    if (node_at(request.asked) != nullptr) {
        CanFrame frame = j1939_frame({.group = pgn::acknowledgement, .source = request.asked},
                                     std::array<std::uint8_t, 5>{negative, 0xFF, 0xFF, 0xFF, request.asker});
        write_bits(frame.bytes(), {40, 24}, request.group);
        out.add(frame);
    }
}

void J1939Stack::set_inputs(Tick& tick, BusCounts& counts) noexcept {
    for (Node& node : nodes_) {
        node.commands.set_inputs(tick, counts);
    }
    Diagnosis all;
    unsigned amber = 0;
    unsigned red = 0;
    for (const Diagnosis& each : diagnoses_) {
        if (tick.time <= each.until) {
            const auto lit = [&](WarningLamp lamp) {
                return ((each.lamps >> lamp_shift(lamp)) & 3U) == 1 ? 1U : 0U;
            };
            all.first = all.codes == 0 ? each.first : all.first;
            all.codes += each.codes;
            amber |= lit(WarningLamp::amber);
            red |= lit(WarningLamp::red);
        }
    }
    SignalId id = first_dm1_signal_; // in the order of BusSettings::signals()
    for (const unsigned value : {all.codes, all.first.spn, all.first.fmi, amber, red}) {
        tick.inputs[id++] = value;
    }
}

void J1939Stack::speak(const Tick& tick, FrameList& out) noexcept {
    for (Node& node : nodes_) {
        if (tick.index == 0 && reports_.is_fitted(node.settings->role, tick.signals)) {
            node.present = node.has_address = true;
            out.add(claim_frame(*node.settings, true));
        }
        bool changed = false;
        for (Code& code : node.codes) {
            const bool active = !code.signal || tick.signals[*code.signal] != 0;
            if (std::exchange(code.active, active) != active) {
                changed = true;
                code.occurrences = std::min(code.occurrences + (active ? 1 : 0), most_occurrences);
            }
        }
        if ((changed || tick.time + rounding >= node.dm1_due) &&
            may_speak(node.settings->address, tick.time)) {
            send_diagnosis(node, j1939_global_address, out);
            node.dm1_due = tick.time + settings_->dm1_period;
        }
    }
    sender_.advance(tick.time, out);
    receiver_.advance(tick.time, out);
}

std::uint64_t J1939Stack::report(J1939Role role, std::uint32_t group, std::span<const double> signals,
                                 Composer& composer) const noexcept {
    const Node& node = *std::ranges::find(nodes_, role, [](const Node& each) { return each.settings->role; });
    return reports_.fill({role, node.settings->address, node.commands.commander()}, group, signals, composer);
}

} // namespace driveloop
