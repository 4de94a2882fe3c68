#pragma once

#include <cstddef>
#include <functional>
#include <limits>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace driveloop {

/// A signal's place in the table, and so in every array of values.
using SignalId = std::size_t;

struct SignalInfo {
    std::string name;
    std::string unit; ///< SI; "1" for a pure number
    std::string meaning;
    bool whole = false; ///< takes whole numbers only, so it is held and never interpolated
    /// An input is clamped to this range before it is applied.
    double low = -std::numeric_limits<double>::infinity();
    double high = std::numeric_limits<double>::infinity();
    /// Above zero for an output that moves hardware: the fastest it may change, per second. It rests at 0.
    double max_rate = 0;
    bool input = false;
};

/// Every signal of a model. Filled at load by the code that reads or writes each one, and constant after.
class SignalTable {
public:
    SignalId add_input(SignalInfo info);
    SignalId add_output(SignalInfo info);

    /// For reading expressions as another vehicle would. The name must be free.
    void rename(SignalId id, std::string name);

    [[nodiscard]] std::optional<SignalId> find(std::string_view name) const;
    /// For a name that the program itself supplies; throws std::out_of_range if there is no such signal.
    [[nodiscard]] SignalId id(std::string_view name) const;
    [[nodiscard]] std::vector<std::string> names() const;

    [[nodiscard]] const SignalInfo& operator[](SignalId id) const noexcept { return signals_[id]; }
    [[nodiscard]] std::size_t size() const noexcept { return signals_.size(); }
    [[nodiscard]] const std::vector<SignalId>& inputs() const noexcept { return inputs_; }

private:
    SignalId add(SignalInfo info);

    std::vector<SignalInfo> signals_;
    std::vector<SignalId> inputs_;
    std::map<std::string, SignalId, std::less<>> ids_;
};

} // namespace driveloop
