#include "tools/library/driveloop.h"

#include "config/reader/setup.h"
#include "io/text/strings.h"
#include "tools/library/hosted_world.h"

#include <array>
#include <cstdio>
#include <limits>

struct DriveloopSimulation {
    driveloop::HostedWorld world;
};

struct DriveloopSnapshot {
    driveloop::HostedWorld world;
};

namespace driveloop {
namespace {

constexpr double no_number = std::numeric_limits<double>::quiet_NaN();

/// Of a fixed size, so that failing allocates nothing.
auto& last_error() noexcept {
    thread_local std::array<char, 8192> text{};
    return text;
}

int fail(const char* subject, const char* complaint = nullptr) noexcept {
    std::snprintf(last_error().data(), last_error().size(), "%s%s%s", subject, complaint ? " " : "",
                  complaint ? complaint : "");
    return -1;
}

bool is_given(const void* pointer, const char* what = "the simulation") noexcept {
    if (pointer == nullptr) {
        fail(what, "is NULL");
    }
    return pointer != nullptr;
}

/// No exception may reach a caller in C.
template <typename Result, typename Work>
Result guarded(Result on_failure, Work work) noexcept {
    try {
        return work();
    } catch (const std::exception& error) {
        fail(error.what());
        return on_failure;
    }
}

const SignalInfo* signal_of(const DriveloopSimulation* simulation, int signal) noexcept {
    if (!is_given(simulation)) {
        return nullptr;
    }
    if (signal < 0 || static_cast<SignalId>(signal) >= simulation->world.table().size()) {
        fail("there is no signal of that number");
        return nullptr;
    }
    return &simulation->world.table()[static_cast<SignalId>(signal)];
}

const char* text_of(const DriveloopSimulation* simulation, int signal,
                    std::string SignalInfo::* text) noexcept {
    const SignalInfo* info = signal_of(simulation, signal);
    return info != nullptr ? (info->*text).c_str() : nullptr;
}

} // namespace

extern "C" {

const char* driveloop_version() {
    return DRIVELOOP_VERSION;
}

const char* driveloop_error() {
    return last_error().data();
}

DriveloopSimulation* driveloop_load(const char* vehicle, const char* ground, const char* const* settings) {
    return guarded<DriveloopSimulation*>(nullptr, [&] {
        SetupRequest request{.vehicle = vehicle ? vehicle : "", .ground = ground ? ground : ""};
        for (const char* const* setting = settings; setting != nullptr && *setting != nullptr; ++setting) {
            request.overrides.emplace_back(*setting);
        }
        return new DriveloopSimulation{HostedWorld(load_setup(request))};
    });
}

void driveloop_free(DriveloopSimulation* simulation) {
    delete simulation;
}

int driveloop_start(DriveloopSimulation* simulation) {
    return !is_given(simulation) ? -1 : guarded(-1, [&] {
        simulation->world.start();
        return 0;
    });
}

int driveloop_step(DriveloopSimulation* simulation, int steps) {
    if (!is_given(simulation)) {
        return -1;
    }
    if (steps < 0) {
        return fail("the number of steps is negative");
    }
    return simulation->world.advance(static_cast<std::uint64_t>(steps))
               ? 0
               : fail("the simulation reached a state that is not finite");
}

double driveloop_time(const DriveloopSimulation* simulation) {
    return is_given(simulation)
               ? static_cast<double>(simulation->world.steps()) * driveloop_step_length(simulation)
               : no_number;
}

double driveloop_step_length(const DriveloopSimulation* simulation) {
    return is_given(simulation) ? simulation->world.simulation().step_length() : no_number;
}

int driveloop_signal_count(const DriveloopSimulation* simulation) {
    return is_given(simulation) ? static_cast<int>(simulation->world.table().size()) : -1;
}

int driveloop_find_signal(const DriveloopSimulation* simulation, const char* name) {
    return !is_given(simulation) || !is_given(name, "the name") ? -1 : guarded(-1, [&] {
        const SignalTable& table = simulation->world.table();
        if (const auto id = table.find(name)) {
            return static_cast<int>(*id);
        }
        const auto guess = nearest_name(name, table.names());
        return fail(
            ("there is no signal " + in_quotes(name) + (guess ? ". Did you mean " + *guess + "?" : ""))
                .c_str());
    });
}

const char* driveloop_signal_name(const DriveloopSimulation* simulation, int signal) {
    return text_of(simulation, signal, &SignalInfo::name);
}

const char* driveloop_signal_unit(const DriveloopSimulation* simulation, int signal) {
    return text_of(simulation, signal, &SignalInfo::unit);
}

const char* driveloop_signal_meaning(const DriveloopSimulation* simulation, int signal) {
    return text_of(simulation, signal, &SignalInfo::meaning);
}

int driveloop_signal_is_input(const DriveloopSimulation* simulation, int signal) {
    const SignalInfo* info = signal_of(simulation, signal);
    return info != nullptr ? static_cast<int>(info->input) : -1;
}

double driveloop_read(const DriveloopSimulation* simulation, int signal) {
    return signal_of(simulation, signal) != nullptr
               ? simulation->world.simulation().signals()[static_cast<SignalId>(signal)]
               : no_number;
}

int driveloop_write(DriveloopSimulation* simulation, int signal, double value) {
    const SignalInfo* info = signal_of(simulation, signal);
    if (info == nullptr) {
        return -1;
    }
    const auto id = static_cast<SignalId>(signal);
    if (const char* why = simulation->world.objection(id, value)) {
        return fail(info->name.c_str(), why);
    }
    simulation->world.inputs()[id] = value;
    return 0;
}

DriveloopSnapshot* driveloop_snapshot(const DriveloopSimulation* simulation) {
    return !is_given(simulation) ? nullptr : guarded<DriveloopSnapshot*>(nullptr, [&] {
        return new DriveloopSnapshot{simulation->world};
    });
}

int driveloop_restore(DriveloopSimulation* simulation, const DriveloopSnapshot* snapshot) {
    if (!is_given(simulation) || !is_given(snapshot, "the snapshot")) {
        return -1;
    }
    if (&snapshot->world.table() != &simulation->world.table()) {
        return fail("the snapshot was taken of another simulation");
    }
    simulation->world = snapshot->world;
    return 0;
}

void driveloop_free_snapshot(DriveloopSnapshot* snapshot) {
    delete snapshot;
}

} // extern "C"
} // namespace driveloop
