#pragma once

#include "rt_core/lesson/lesson_result.h"
#include "rt_core/math/scalar.h"
#include "rt_core/signals/signal_table.h"

#include <span>

namespace driveloop {

/// When each fault acted in a drive, so that its effects are not laid at the trainee's door.
class FaultLog {
public:
    struct Spell {
        std::size_t fault = 0;
        double from = 0;       ///< s
        double to = unlimited; ///< s
    };

    /// The table must outlive it.
    explicit FaultLog(const SignalTable& table);

    /// Call it after every tick. A time that it has had before begins a new branch.
    void note(double time, std::span<const double> inputs, std::span<const double> signals);

    [[nodiscard]] const std::vector<Spell>& spells() const noexcept { return spells_; }
    [[nodiscard]] const std::string& name(const Spell& spell) const { return faults_[spell.fault].name; }
    /// Puts first in each cause the faults that had acted by then, and the controls that they overrode.
    void explain(LessonResult& result) const;

private:
    struct Watched {
        SignalId signal = 0;
        std::string name;
        double since = unlimited; ///< s from which a fault is acting, or at which a control was overridden
    };

    void forget_from(double time);
    [[nodiscard]] std::string preface(const Deduction& deduction) const;

    const SignalTable* table_;
    SignalId latch_;
    std::vector<Watched> faults_;
    std::vector<Watched> controls_;
    std::vector<Spell> spells_;
    double latest_ = -unlimited; ///< s
};

} // namespace driveloop
