#pragma once

#include "tools/library/fmu_layout.h"
#include "tools/library/hosted_world.h"

#include <string>

namespace driveloop {

/// All of an instance that calls change, and so what fmi2GetFMUstate copies.
struct FmuState {
    HostedWorld world;
    FmuParameterValues parameters{};
    FmuParameterValues compiled_with{}; ///< the parameters of `world`
    double start_time = 0;              ///< s, on the importer's clock
    double time = 0;                    ///< s, of the last communication point
    bool initialising = true;           ///< until the initialisation mode is left
    bool unsettled = false;             ///< an input was set since the vehicle was settled
};

/// One instance of an FMU. Members throw std::exception with a message for the importer's log.
class FmuInstance {
public:
    /// `resources` is a file URI.
    FmuInstance(const std::string& resources, const std::string& guid);

    void reset();
    void set_start_time(double time);
    void end_initialisation();
    /// `whole` is whether the variable is asked for as an Integer.
    double get(unsigned reference, bool whole);
    void set(unsigned reference, bool whole, double value);
    /// Takes the whole steps that end by `from` + `length`, in s. What is left over counts towards the next.
    void step(double from, double length);

    [[nodiscard]] const FmuState& state() const noexcept { return state_; }
    void restore(const FmuState& state) { state_ = state; }

private:
    void check_reference(unsigned reference, bool whole) const;
    void settle();

    std::string settings_; ///< TOML
    FmuState first_;
    FmuState state_;
};

} // namespace driveloop
