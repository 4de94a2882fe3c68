#pragma once

#include "rt_core/math/scalar.h"
#include "rt_core/scenario/expression.h"

#include <string>

namespace driveloop {

/// The steps in which something is watched, by their index. Empty for the whole run.
using StepWindow = std::vector<std::size_t>;

struct CheckSettings {
    enum class Kind : std::uint8_t { always, never, eventually, at_end };
    struct Case {
        Expression condition;
        std::string subject; ///< what a wildcard stands for
    };

    std::string name;
    Kind kind = Kind::always;
    std::string text;        ///< the condition as written
    std::vector<Case> cases; ///< each is judged apart, and all must pass
    StepWindow window;
    /// s: a breach counts only once it has lasted longer, and so does a condition that is to hold eventually.
    double longer_than = 0;
    double within = unlimited; ///< s of the window in which it must hold eventually
};

struct MeasureSettings {
    enum class Kind : std::uint8_t { at_end, greatest, least, mean, integral };

    std::string name;
    Kind kind = Kind::at_end;
    Expression expression;
    StepWindow window;
    std::size_t variable = 0; ///< where its value so far is kept
    std::string unit;         ///< SI
    std::string shown_unit;   ///< for people; the value shown is the SI one × scale + offset
    double shown_scale = 1;
    double shown_offset = 0;
};

struct CheckResult {
    std::string name;
    std::string criterion; ///< such as "never body.speed > 80 km/h"
    bool passed = false;
    std::string detail;      ///< what was seen
    double time = not_known; ///< s at which it was settled, if at one moment
};

/// Keeps measured values and pass criteria over a run. A tick in which an expression is not known is left
/// out.
class Judge {
public:
    Judge(std::vector<MeasureSettings> measures, std::vector<CheckSettings> checks, double step);

    /// Once a tick. `step` is the index of the step in force; any other number if there is none.
    void watch(double time, std::size_t step, std::span<const double> signals,
               std::span<double> variables) noexcept;

    /// Outside the tick. A check that could never be judged has failed.
    [[nodiscard]] std::vector<CheckResult> results() const;
    [[nodiscard]] const std::vector<MeasureSettings>& measures() const noexcept { return measures_; }

private:
    struct Tally {
        double ticks = 0;
        double sum = 0;
    };
    struct Watch {
        double ticks = 0;         ///< judged
        double spell = 0;         ///< ticks for which the state looked for has lasted
        double longest = 0;       ///< ticks
        double found = not_known; ///< s at which the first spell that counts began
        bool last = false;
    };

    void measure(std::size_t index, double value, double& result) noexcept;
    void observe(const CheckSettings& check, double value, double time, Watch& watch) const noexcept;
    [[nodiscard]] CheckResult verdict(const CheckSettings& check, const Watch& watch) const;

    std::vector<MeasureSettings> measures_;
    std::vector<CheckSettings> checks_;
    double step_;
    std::vector<Tally> tallies_;
    std::vector<std::vector<Watch>> watches_;
};

/// "1.25 s"
std::string seconds_text(double seconds);

} // namespace driveloop
