#include "tools/library/fmu_instance.h"

#include "config/reader/recorded_setup.h"
#include "io/files/source_files.h"
#include "io/text/uri.h"
#include "rt_core/world/model.h"

#include <fmt/core.h>

#include <cmath>
#include <stdexcept>

namespace driveloop {
namespace {

std::string read_settings(const std::string& resources, const std::string& guid) {
    std::string text =
        read_text_file(path_of_uri(resources) + "/" + fmu_settings_name, 2 * source_size_limit).text;
    if (!text.starts_with(fmu_guid_mark + guid + '\n')) {
        throw std::runtime_error("the GUID is not this unit's: its modelDescription.xml belongs to another");
    }
    return text;
}

FmuState first_state(const std::string& settings) {
    HostedWorld world(load_recorded_setup(settings, fmu_settings_name, {}));
    const FmuParameterValues parameters = fmu_parameters_of(world.simulation().model().start);
    return {std::move(world), parameters, parameters};
}

} // namespace

FmuInstance::FmuInstance(const std::string& resources, const std::string& guid)
    : settings_(read_settings(resources, guid)), first_(first_state(settings_)), state_(first_) {}

void FmuInstance::reset() {
    state_ = first_;
}

void FmuInstance::set_start_time(double time) {
    if (!state_.initialising) {
        throw std::runtime_error("the experiment can be set up only before initialisation ends");
    }
    state_.start_time = time;
    state_.time = time;
}

void FmuInstance::settle() {
    if (state_.parameters != state_.compiled_with) {
        std::vector<std::string> overrides;
        overrides.reserve(fmu_parameters.size());
        for (std::size_t i = 0; i < fmu_parameters.size(); ++i) {
            overrides.push_back(fmt::format("{}={:.17e} {}", fmu_parameters.at(i).key,
                                            state_.parameters.at(i), fmu_parameters.at(i).unit));
        }
        HostedWorld changed(load_recorded_setup(settings_, fmu_settings_name, overrides));
        std::ranges::copy(state_.world.inputs(), changed.inputs().begin());
        state_.world = std::move(changed);
        state_.compiled_with = state_.parameters;
    }
    state_.world.start();
    state_.unsettled = false;
}

void FmuInstance::end_initialisation() {
    if (state_.unsettled) {
        settle();
    }
    state_.initialising = false;
}

void FmuInstance::check_reference(unsigned reference, bool whole) const {
    const SignalTable& table = state_.world.table();
    if (reference >= table.size() + fmu_parameters.size() ||
        whole != (reference < table.size() && table[reference].whole)) {
        throw std::runtime_error(
            fmt::format("no {} variable has the value reference {}", whole ? "Integer" : "Real", reference));
    }
}

double FmuInstance::get(unsigned reference, bool whole) {
    check_reference(reference, whole);
    const std::size_t signals = state_.world.table().size();
    if (reference >= signals) {
        return state_.parameters.at(reference - signals);
    }
    if (state_.world.table()[reference].input) {
        return state_.world.inputs()[reference];
    }
    if (state_.unsettled) {
        settle();
    }
    return state_.world.simulation().signals()[reference];
}

void FmuInstance::set(unsigned reference, bool whole, double value) {
    check_reference(reference, whole);
    const SignalTable& table = state_.world.table();
    if (reference < table.size()) {
        if (const char* why = state_.world.objection(reference, value)) {
            throw std::runtime_error(table[reference].name + " " + why);
        }
        state_.world.inputs()[reference] = value;
    } else if (state_.initialising) {
        state_.parameters.at(reference - table.size()) = value;
    } else {
        throw std::runtime_error(fmt::format("{} can be set only before initialisation ends",
                                             fmu_parameters.at(reference - table.size()).key));
    }
    state_.unsettled = state_.initialising;
}

void FmuInstance::step(double from, double length) {
    constexpr double rounding = 1e-3; // of a step: importers add up their times, and gather error
    constexpr double most_steps = 1e15;
    const double step = state_.world.simulation().step_length();
    const double due = std::floor((from + length - state_.start_time) / step + rounding);
    if (state_.initialising) {
        throw std::runtime_error("a step can be taken only after initialisation");
    }
    const bool follows_on = std::abs(from - state_.time) < step / 2 && length >= 0 && due < most_steps;
    if (!follows_on) {
        throw std::runtime_error(fmt::format("a step of {} s from {} s cannot be taken: the unit is at {} s",
                                             length, from, state_.time));
    }
    if (!state_.world.advance(
            static_cast<std::uint64_t>(std::max(0.0, due - static_cast<double>(state_.world.steps()))))) {
        throw std::runtime_error("the simulation reached a state that is not finite");
    }
    state_.time = from + length;
}

} // namespace driveloop
