#include "tools/training/fault_log.h"

#include "io/text/problems.h"
#include "io/text/strings.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace driveloop {

FaultLog::FaultLog(const SignalTable& table) : table_(&table), latch_(table.id("safety.fault")) {
    for (SignalId id = 0; id < table.size(); ++id) {
        const std::string& name = table[id].name;
        const auto words = [&] { return replaced(split(name, '.')[1], "_", " "); };
        if (name.starts_with("fault.") && name.ends_with(".active")) {
            faults_.push_back({id, words()});
        } else if (name.starts_with("driver.") && table[id].input) {
            controls_.push_back({id, words()});
        }
    }
}

void FaultLog::forget_from(double time) {
    std::erase_if(spells_, [&](const Spell& spell) { return spell.from >= time; });
    for (Watched& fault : faults_) {
        fault.since = unlimited;
    }
    for (Spell& spell : spells_) {
        if (spell.to >= time) {
            spell.to = unlimited;
            faults_[spell.fault].since = spell.from;
        }
    }
    for (Watched& control : controls_) {
        if (control.since >= time) {
            control.since = unlimited;
        }
    }
}

void FaultLog::note(double time, std::span<const double> inputs, std::span<const double> signals) {
    if (time <= latest_) {
        forget_from(time);
    }
    latest_ = time;
    bool any = false;
    for (std::size_t i = 0; i < faults_.size(); ++i) {
        Watched& fault = faults_[i];
        const bool active = signals[fault.signal] != 0;
        any = any || active;
        if (active && std::isinf(fault.since)) {
            fault.since = time;
            spells_.push_back({i, time});
        } else if (!active && !std::isinf(fault.since)) {
            fault.since = unlimited;
            for (Spell& spell : spells_) {
                spell.to = spell.fault == i ? std::min(spell.to, time) : spell.to;
            }
        }
    }
    if (!any || signals[latch_] != 0) { // the safety latch overrides the controls too
        return;
    }
    for (Watched& control : controls_) {
        const SignalInfo& info = (*table_)[control.signal];
        const double asked = std::clamp(inputs[control.signal], info.low, info.high);
        if (signals[control.signal] != (info.whole ? std::round(asked) : asked)) {
            control.since = std::min(control.since, time);
        }
    }
}

std::string FaultLog::preface(const Deduction& deduction) const {
    std::string text;
    for (const Spell& spell : spells_) {
        if (spell.from > deduction.times.back()) {
            continue;
        }
        text += "The fault " + in_quotes(name(spell)) +
                (spell.to > deduction.times.back()
                     ? fmt::format(" was acting, from {:.1f} s. ", spell.from)
                     : fmt::format(" had acted from {:.1f} s to {:.1f} s. ", spell.from, spell.to));
    }
    for (const Watched& control : controls_) {
        if (control.since <= deduction.times.back()) {
            text += "A fault overrode the " + control.name +
                    " control, so any figure for it is not what the trainee asked for. ";
        }
    }
    return text;
}

void FaultLog::explain(LessonResult& result) const {
    for (Deduction& deduction : result.deductions) {
        deduction.cause.insert(0, preface(deduction));
    }
}

} // namespace driveloop
