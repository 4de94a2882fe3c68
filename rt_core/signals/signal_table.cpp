#include "rt_core/signals/signal_table.h"

#include <stdexcept>
#include <utility>

namespace driveloop {

SignalId SignalTable::add(SignalInfo info) {
    const SignalId id = signals_.size();
    if (!ids_.emplace(info.name, id).second) {
        throw std::logic_error("the signal " + info.name + " is declared twice");
    }
    signals_.push_back(std::move(info));
    return id;
}

SignalId SignalTable::add_input(SignalInfo info) {
    info.input = true;
    inputs_.push_back(add(std::move(info)));
    return inputs_.back();
}

SignalId SignalTable::add_output(SignalInfo info) {
    info.input = false;
    return add(std::move(info));
}

void SignalTable::rename(SignalId id, std::string name) {
    ids_.erase(signals_[id].name);
    ids_.emplace(name, id);
    signals_[id].name = std::move(name);
}

std::optional<SignalId> SignalTable::find(std::string_view name) const {
    const auto found = ids_.find(name);
    return found == ids_.end() ? std::nullopt : std::optional(found->second);
}

SignalId SignalTable::id(std::string_view name) const {
    if (const auto found = find(name)) {
        return *found;
    }
    throw std::out_of_range("there is no signal " + std::string(name));
}

std::vector<std::string> SignalTable::names() const {
    std::vector<std::string> names;
    names.reserve(signals_.size());
    for (const SignalInfo& signal : signals_) {
        names.push_back(signal.name);
    }
    return names;
}

} // namespace driveloop
