#include "io/can/dbc_meaning.h"

#include "io/can/dbc_statements.h"
#include "io/can/signal_codec.h"
#include "io/text/strings.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

namespace driveloop {
namespace {

constexpr int deepest_multiplexing = 16;
constexpr std::int64_t most_comparisons = 100'000'000; // in a file's search for overlaps, which is quadratic

std::string attribute(std::string_view name, const CanAttributes& own, const CanAttributes& defaults = {}) {
    for (const CanAttributes* attributes : {&own, &defaults}) {
        if (const auto found = attributes->find(name); found != attributes->end()) {
            return found->second;
        }
    }
    return "";
}

void take_long_name(std::string& name, std::string_view key, const CanAttributes& attributes) {
    if (std::string whole = attribute(key, attributes); !whole.empty()) {
        name = std::move(whole);
    }
}

bool is_c_name(std::string_view name) {
    constexpr std::string_view allowed = "0123456789_abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";
    return name.find_first_not_of(allowed) == std::string_view::npos &&
           name.find_first_of(allowed.substr(0, 10)) != 0;
}

bool share_a_page(const CanSignal& a, const CanSignal& b) {
    return std::ranges::any_of(a.selected_by, [&](const CanSignal::RawRange& x) {
        return std::ranges::any_of(b.selected_by, [&](const CanSignal::RawRange& y) {
            return x.first <= y.last && y.first <= x.last;
        });
    });
}

/// Says no once the comparisons have run out.
bool can_come_together(const CanMessage& message, const CanSignal& a, const CanSignal& b,
                       std::int64_t& comparisons_left) {
    for (const CanSignal* x = &a; x->multiplexer; x = &message.signals[*x->multiplexer]) {
        for (const CanSignal* y = &b; y->multiplexer; y = &message.signals[*y->multiplexer]) {
            comparisons_left -= std::ssize(x->selected_by) * std::ssize(y->selected_by) + 1;
            if (comparisons_left < 0 || (x->multiplexer == y->multiplexer && !share_a_page(*x, *y))) {
                return false;
            }
        }
    }
    return true;
}

class Interpreter {
public:
    Interpreter(CanDatabase& database, const DbcDefaults& defaults, const std::string& file)
        : database_(&database), defaults_(&defaults), file_(&file) {}

    void interpret(CanMessage& message) {
        take_long_name(message.name, "SystemMessageLongSymbol", message.attributes);
        check_name(message.name, message.line, message_names_);
        choose_format(message);
        const auto seconds = [&](std::string_view name) {
            return std::max(dbc_number(attribute(name, message.attributes, defaults_->message)).value_or(0),
                            0.0) /
                   1000;
        };
        message.period = seconds("GenMsgCycleTime");
        message.start_delay = seconds("GenMsgStartDelayTime");
        join_multiplexers(message);
        drop_unreadable(message);
        std::set<std::string> names;
        for (CanSignal& signal : message.signals) {
            interpret(signal, message);
            check_name(signal.name, signal.line, names);
        }
        if (!message.placeholder && comparisons_left_ >= 0) {
            check_overlap(message);
        }
    }

private:
    void warn(int line, std::string cause, std::string remedy) const {
        database_->warnings.push_back({{*file_, line}, std::move(cause), std::move(remedy)});
    }

    void check_name(const std::string& name, int line, std::set<std::string>& taken) const {
        if (!is_c_name(name)) {
            warn(line, in_quotes(name) + " is not a name that every tool accepts", "It is kept as it is.");
        }
        if (!taken.insert(name).second) {
            warn(line, "the name " + name + " is used twice", "In a rig it means the earlier one.");
        }
    }

    void choose_format(CanMessage& message) const {
        const std::string format = attribute("VFrameFormat", message.attributes, defaults_->message);
        const bool fits_fd = fd_sizes[length_code(message.size)] == message.size;
        const bool called_fd = format.ends_with("_FD");
        const bool called_j1939 =
            format == "J1939PG" || attribute("ProtocolType", database_->attributes) == "J1939";
        // Only J1939's transport carries a length that no frame has.
        message.j1939 = message.extended && !message.placeholder && !called_fd && (called_j1939 || !fits_fd);
        message.fd = called_fd || (!message.j1939 && message.size > classic_frame_bytes);
        message.bit_rate_switch =
            message.fd && attribute("CANFD_BRS", message.attributes, defaults_->message) != "0";
        if (message.fd && !fits_fd) {
            warn(message.line, fmt::format("no frame has the {} bytes of {}", message.size, message.name),
                 "It is sent in the next longer frame, if there is one.");
        }
    }

    void join_multiplexers(CanMessage& message) const {
        const auto top = std::ranges::find_if(message.signals, [](const CanSignal& signal) {
            return signal.is_multiplexer && signal.selected_by.empty();
        });
        for (CanSignal& signal : message.signals) {
            if (signal.selected_by.empty() || signal.multiplexer) {
                continue;
            }
            if (top != message.signals.end()) {
                signal.multiplexer = static_cast<std::size_t>(top - message.signals.begin());
            } else {
                warn(signal.line, signal.name + " is multiplexed, but its message has no multiplexer",
                     "It is read from every frame.");
            }
        }
        for (const CanSignal& signal : message.signals) {
            int depth = 0;
            for (const CanSignal* next = &signal; next->multiplexer;
                 next = &message.signals[*next->multiplexer]) {
                if (++depth > deepest_multiplexing) {
                    throw BadInput({*file_, signal.line},
                                   "the multiplexers of " + signal.name + " select one another",
                                   "Mend the message's SG_MUL_VAL_ lines.");
                }
            }
        }
    }

    /// Text, as in a vehicle's identification, may be longer than any number.
    void drop_unreadable(CanMessage& message) const {
        std::vector<CanSignal> kept;
        std::vector<std::size_t> new_places;
        for (CanSignal& signal : message.signals) {
            new_places.push_back(kept.size());
            if (signal.field.length >= 1 && signal.field.length <= 64) {
                kept.push_back(std::move(signal));
                continue;
            }
            const std::string cause = fmt::format("{} has {} bits", signal.name, signal.field.length);
            if (signal.is_multiplexer) {
                throw BadInput({*file_, signal.line}, cause, "Give a multiplexer 1 to 64 bits.");
            }
            warn(signal.line, cause, "It is left out, as a number has 1 to 64.");
        }
        for (CanSignal& signal : kept) {
            if (signal.multiplexer) {
                signal.multiplexer = new_places[*signal.multiplexer];
            }
        }
        message.signals = std::move(kept);
    }

    void interpret(CanSignal& signal, const CanMessage& message) const {
        take_long_name(signal.name, "SystemSignalLongSymbol", signal.attributes);
        signal.j1939 = message.j1939;
        if (signal.scale == 0) {
            warn(signal.line, signal.name + " has a scale of 0", "Its value is always its offset.");
        }
        if (!message.placeholder && bytes_needed(signal.field) > message.size) {
            warn(signal.line,
                 fmt::format("{} runs past the {} bytes of {}", signal.name, message.size, message.name),
                 "It is read only from frames that are long enough.");
        }
        // A file's default start value is 0 from habit, and would hide J1939's "not available".
        const std::string start = message.j1939
                                      ? attribute("GenSigStartValue", signal.attributes)
                                      : attribute("GenSigStartValue", signal.attributes, defaults_->signal);
        if (signal.type == RawType::float32 || signal.type == RawType::float64) {
            signal.start_bits = encode_signal({.type = signal.type}, dbc_number(start).value_or(0)).bits;
        } else if (const auto raw = dbc_whole(start)) {
            signal.start_bits = static_cast<std::uint64_t>(*raw) & all_ones(signal.field.length);
        }
    }

    /// One warning is enough for a message.
    void check_overlap(const CanMessage& message) {
        std::map<unsigned, std::vector<const CanSignal*>> users; // of each bit
        for (const CanSignal& signal : message.signals) {
            const unsigned flip = signal.field.big_endian ? 7 : 0;
            for (unsigned i = 0; i < signal.field.length; ++i) {
                std::vector<const CanSignal*>& others = users[((signal.field.start ^ flip) + i) ^ flip];
                const auto other = std::ranges::find_if(others, [&](const CanSignal* each) {
                    return can_come_together(message, *each, signal, comparisons_left_);
                });
                if (other != others.end()) {
                    warn(signal.line,
                         fmt::format("{} overlaps {} in {}", signal.name, (*other)->name, message.name),
                         "Both are read; send only one of them.");
                    return;
                }
                if (comparisons_left_ < 0) {
                    warn(signal.line, "there are too many multiplexed signals to search for overlaps",
                         "From here on, none is reported.");
                    return;
                }
                others.push_back(&signal);
            }
        }
    }

    CanDatabase* database_;
    const DbcDefaults* defaults_;
    const std::string* file_;
    std::set<std::string> message_names_;
    std::int64_t comparisons_left_ = most_comparisons;
};

} // namespace

void interpret_dbc(CanDatabase& database, const DbcDefaults& defaults, const std::string& file) {
    const auto take_long_names = [&](std::vector<std::string>& nodes) {
        for (std::string& node : nodes) {
            if (const auto found = defaults.nodes.find(node); found != defaults.nodes.end()) {
                take_long_name(node, "SystemNodeLongSymbol", found->second);
            }
        }
    };
    take_long_names(database.nodes);
    Interpreter interpreter(database, defaults, file);
    for (CanMessage& message : database.messages) {
        take_long_names(message.senders);
        interpreter.interpret(message);
    }
    std::ranges::stable_sort(database.warnings, {},
                             [](const Problem& warning) { return warning.origin.line; });
}

} // namespace driveloop
