#pragma once

#include "rt_core/signals/signal_table.h"

#include <span>
#include <stdexcept>
#include <string>

namespace driveloop {

/// N output signals that one part declares together, and later writes together in the same order.
template <std::size_t N>
class OutputGroup {
public:
    OutputGroup() = default;
    /// Each name is `prefix` followed by the one given.
    OutputGroup(SignalTable& table, const std::string& prefix, std::initializer_list<SignalInfo> signals)
        : first_(table.size()) {
        if (signals.size() != N) {
            throw std::logic_error("the outputs " + prefix + " are miscounted");
        }
        for (SignalInfo signal : signals) {
            signal.name.insert(0, prefix);
            table.add_output(std::move(signal));
        }
    }

    template <typename... Values>
    void write(std::span<double> signals, Values... values) const noexcept {
        static_assert(sizeof...(Values) == N);
        double* next = &signals[first_];
        ((*next++ = static_cast<double>(values)), ...);
    }

private:
    SignalId first_ = 0;
};

/// Marks a signal that takes whole numbers only: `{"gear", "1", "…", whole_number}`.
inline constexpr bool whole_number = true;

/// Declares an input that is 0 or 1.
inline SignalId add_switch(SignalTable& table, const std::string& name, const std::string& meaning) {
    return table.add_input({name, "1", meaning, whole_number, 0, 1});
}

/// Wheels are numbered 0, 1, 2, … in the order 1L, 1R, 2L, …
inline std::string wheel_name(std::size_t wheel) {
    return std::to_string(wheel / 2 + 1) + (wheel % 2 == 0 ? "L" : "R");
}

/// The wheels of one unit or one brake system, for naming its signals.
struct WheelGroup {
    std::string prefix;    ///< of the signals that are not a wheel's
    std::size_t first = 0; ///< the number of its first wheel in the whole chain
};

inline std::string wheel_prefix(std::size_t wheel) {
    return "wheel." + wheel_name(wheel) + ".";
}

} // namespace driveloop
