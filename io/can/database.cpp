#include "io/can/database.h"

#include "io/j1939/identifier.h"
#include "io/text/strings.h"

#include <algorithm>
#include <ranges>

namespace driveloop {
namespace {

template <typename Named>
std::vector<std::string> names_of(const std::vector<Named>& all) {
    std::vector<std::string> names(all.size());
    std::ranges::transform(all, names.begin(), &Named::name);
    return names;
}

} // namespace

std::optional<std::size_t> CanMessage::find(std::string_view signal) const {
    const auto found = std::ranges::find(signals, signal, &CanSignal::name);
    return found == signals.end() ? std::nullopt
                                  : std::optional(static_cast<std::size_t>(found - signals.begin()));
}

std::vector<std::string> CanMessage::signal_names() const {
    return names_of(signals);
}

const CanMessage* CanDatabase::find(std::string_view message) const {
    const auto found = std::ranges::find(messages, message, &CanMessage::name);
    return found == messages.end() ? nullptr : &*found;
}

std::vector<std::string> CanDatabase::message_names() const {
    return names_of(messages);
}

MessageIndex::MessageIndex(const CanDatabase& database) {
    for (const CanMessage& message : database.messages) {
        if (!message.placeholder) {
            by_id_.emplace(message.id | (message.extended ? extended_id_flag : 0), &message);
        }
        if (message.j1939) {
            by_group_.emplace(J1939Id::of(message.id).group, &message);
        }
    }
}

const CanMessage* MessageIndex::find(std::uint32_t id, bool extended) const noexcept {
    if (const auto exact = by_id_.find(id | (extended ? extended_id_flag : 0)); exact != by_id_.end()) {
        return exact->second;
    }
    // Of several messages of one group, that of the same source fits best, and then that of any source.
    const J1939Id parts = J1939Id::of(id);
    const auto [first, end] = by_group_.equal_range(parts.group);
    const auto best = std::ranges::min_element(first, end, {}, [&](const auto& entry) {
        const std::uint8_t source = J1939Id::of(entry.second->id).source;
        return source == parts.source ? 0 : source == j1939_null_address ? 1 : 2;
    });
    return extended && best != end ? best->second : nullptr;
}

std::string suggestion(std::string_view typed, const std::vector<std::string>& known) {
    constexpr std::size_t most_listed = 12;
    if (const auto nearest = nearest_name(typed, known)) {
        return "Did you mean " + *nearest + "?";
    }
    if (known.empty()) {
        return "There is none to choose from.";
    }
    std::vector<std::string> some = known;
    some.resize(std::min(known.size(), most_listed));
    return "Choose one of: " + joined(some) + (known.size() > most_listed ? ", and others." : ".");
}

} // namespace driveloop
