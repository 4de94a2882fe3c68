#pragma once

#include "rt_core/signals/signal_table.h"

#include <span>

namespace driveloop {

/// A signal that a vehicle may not have. It then reads 0.
class SignalTap {
public:
    SignalTap() = default;
    SignalTap(const SignalTable& table, std::string_view name) : id_(table.find(name)) {}

    [[nodiscard]] double operator()(std::span<const double> signals) const noexcept {
        return id_ ? signals[*id_] : 0;
    }
    explicit operator bool() const noexcept { return id_.has_value(); }

private:
    std::optional<SignalId> id_;
};

} // namespace driveloop
