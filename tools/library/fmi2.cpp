#include "tools/library/fmi2.h"

#include "io/text/strings.h"
#include "tools/library/fmu_instance.h"

#include <cmath>
#include <stdexcept>

namespace driveloop {
namespace {

/// The importer's log.
struct FmiLog {
    std::string instance;
    FmiCallbacks callbacks;

    void error(const char* message) const {
        if (callbacks.logger != nullptr) {
            // To a logger, a single # begins a reference to a variable.
            callbacks.logger(callbacks.environment, instance.c_str(), FmiStatus::error, "logStatusError",
                             replaced(replaced(message, "#", "##"), "%", "%%").c_str());
        }
    }
};

struct FmiComponent {
    FmiLog log;
    FmuInstance unit;
};

/// No exception may reach the importer.
template <typename Work>
FmiStatus guarded(void* handle, Work work) {
    auto* component = static_cast<FmiComponent*>(handle);
    if (component == nullptr) {
        return FmiStatus::error;
    }
    try {
        work(component->unit);
        return FmiStatus::ok;
    } catch (const std::exception& error) {
        component->log.error(error.what());
        return FmiStatus::error;
    }
}

FmiStatus accept(const void* component) {
    return component != nullptr ? FmiStatus::ok : FmiStatus::error;
}

FmiStatus refuse(void* component, const char* why) {
    return guarded(component, [&](FmuInstance&) { throw std::runtime_error(why); });
}

FmiStatus refuse_any(void* component, std::size_t count) {
    return count == 0 ? accept(component)
                      : refuse(component, "this unit has only Real and Integer variables");
}

constexpr const char* no_serialising = "this unit cannot serialise its state";
constexpr const char* no_derivatives = "this unit has no derivatives";

template <typename Value>
FmiStatus get_all(void* component, const unsigned* references, std::size_t count, Value* values) {
    constexpr bool whole = std::is_integral_v<Value>;
    return guarded(component, [&](FmuInstance& unit) {
        for (std::size_t i = 0; i < count; ++i) {
            const double value = unit.get(references[i], whole);
            values[i] =
                static_cast<Value>(whole ? std::fmax(-2147483647.0, std::fmin(value, 2147483647.0)) : value);
        }
    });
}

template <typename Value>
FmiStatus set_all(void* component, const unsigned* references, std::size_t count, const Value* values) {
    return guarded(component, [&](FmuInstance& unit) {
        for (std::size_t i = 0; i < count; ++i) {
            unit.set(references[i], std::is_integral_v<Value>, values[i]);
        }
    });
}

} // namespace

// NOLINTBEGIN(readability-identifier-naming, readability-named-parameter): the names are the standard's
extern "C" {

const char* fmi2GetTypesPlatform() {
    return "default";
}

const char* fmi2GetVersion() {
    return "2.0";
}

void* fmi2Instantiate(const char* name, FmiType type, const char* guid, const char* resources,
                      const FmiCallbacks* callbacks, int /*visible*/, int /*logging*/) {
    const FmiLog log{name ? name : "", callbacks ? *callbacks : FmiCallbacks{}};
    try {
        if (type != FmiType::co_simulation || guid == nullptr || resources == nullptr) {
            throw std::runtime_error("this unit is for co-simulation, and needs its GUID and its resources");
        }
        return new FmiComponent{log, FmuInstance(resources, guid)};
    } catch (const std::exception& error) {
        log.error(error.what());
        return nullptr;
    }
}

void fmi2FreeInstance(void* c) {
    delete static_cast<FmiComponent*>(c);
}

FmiStatus fmi2SetDebugLogging(void* c, int, std::size_t, const char* const*) {
    return accept(c); // only errors are logged, and they always are
}

FmiStatus fmi2SetupExperiment(void* c, int, double, double start_time, int, double) {
    return guarded(c, [&](FmuInstance& unit) { unit.set_start_time(start_time); });
}

FmiStatus fmi2EnterInitializationMode(void* c) {
    return accept(c);
}

FmiStatus fmi2ExitInitializationMode(void* c) {
    return guarded(c, [](FmuInstance& unit) { unit.end_initialisation(); });
}

FmiStatus fmi2Terminate(void* c) {
    return accept(c);
}

FmiStatus fmi2Reset(void* c) {
    return guarded(c, [](FmuInstance& unit) { unit.reset(); });
}

FmiStatus fmi2GetReal(void* c, const unsigned* references, std::size_t count, double* values) {
    return get_all(c, references, count, values);
}

FmiStatus fmi2GetInteger(void* c, const unsigned* references, std::size_t count, int* values) {
    return get_all(c, references, count, values);
}

FmiStatus fmi2GetBoolean(void* c, const unsigned*, std::size_t count, int*) {
    return refuse_any(c, count);
}

FmiStatus fmi2GetString(void* c, const unsigned*, std::size_t count, const char**) {
    return refuse_any(c, count);
}

FmiStatus fmi2SetReal(void* c, const unsigned* references, std::size_t count, const double* values) {
    return set_all(c, references, count, values);
}

FmiStatus fmi2SetInteger(void* c, const unsigned* references, std::size_t count, const int* values) {
    return set_all(c, references, count, values);
}

FmiStatus fmi2SetBoolean(void* c, const unsigned*, std::size_t count, const int*) {
    return refuse_any(c, count);
}

FmiStatus fmi2SetString(void* c, const unsigned*, std::size_t count, const char* const*) {
    return refuse_any(c, count);
}

FmiStatus fmi2GetFMUstate(void* c, void** state) {
    return guarded(c, [&](FmuInstance& unit) {
        if (*state == nullptr) {
            *state = new FmuState(unit.state());
        } else {
            *static_cast<FmuState*>(*state) = unit.state();
        }
    });
}

FmiStatus fmi2SetFMUstate(void* c, void* state) {
    return state == nullptr
               ? refuse(c, "the state is NULL")
               : guarded(c, [&](FmuInstance& unit) { unit.restore(*static_cast<FmuState*>(state)); });
}

FmiStatus fmi2FreeFMUstate(void* c, void** state) {
    if (state != nullptr) {
        delete static_cast<FmuState*>(*state);
        *state = nullptr;
    }
    return accept(c);
}

FmiStatus fmi2SerializedFMUstateSize(void* c, void*, std::size_t*) {
    return refuse(c, no_serialising);
}

FmiStatus fmi2SerializeFMUstate(void* c, void*, char*, std::size_t) {
    return refuse(c, no_serialising);
}

FmiStatus fmi2DeSerializeFMUstate(void* c, const char*, std::size_t, void**) {
    return refuse(c, no_serialising);
}

FmiStatus fmi2GetDirectionalDerivative(void* c, const unsigned*, std::size_t, const unsigned*, std::size_t,
                                       const double*, double*) {
    return refuse(c, no_derivatives);
}

FmiStatus fmi2SetRealInputDerivatives(void* c, const unsigned*, std::size_t, const int*, const double*) {
    return refuse(c, no_derivatives);
}

FmiStatus fmi2GetRealOutputDerivatives(void* c, const unsigned*, std::size_t, const int*, double*) {
    return refuse(c, no_derivatives);
}

FmiStatus fmi2DoStep(void* c, double from, double length, int) {
    return guarded(c, [&](FmuInstance& unit) { unit.step(from, length); });
}

FmiStatus fmi2CancelStep(void* c) {
    return refuse(c, "a step of this unit is never pending");
}

// A status that is not available is answered with "discard".

FmiStatus fmi2GetStatus(void*, FmiStatusKind, FmiStatus*) {
    return FmiStatus::discard;
}

FmiStatus fmi2GetRealStatus(void* c, FmiStatusKind kind, double* value) {
    return kind != FmiStatusKind::last_successful_time
               ? FmiStatus::discard
               : guarded(c, [&](FmuInstance& unit) { *value = unit.state().time; });
}

FmiStatus fmi2GetIntegerStatus(void*, FmiStatusKind, int*) {
    return FmiStatus::discard;
}

FmiStatus fmi2GetBooleanStatus(void* c, FmiStatusKind kind, int* value) {
    return kind != FmiStatusKind::terminated ? FmiStatus::discard
                                             : guarded(c, [&](FmuInstance&) { *value = 0; });
}

FmiStatus fmi2GetStringStatus(void*, FmiStatusKind, const char**) {
    return FmiStatus::discard;
}

} // extern "C"
// NOLINTEND(readability-identifier-naming, readability-named-parameter)

} // namespace driveloop
