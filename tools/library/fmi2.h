#pragma once

// What a co-simulation unit needs of FMI 2.0 (https://fmi-standard.org), under this project's names.
// fmi2Real is double, fmi2Integer and fmi2Boolean are int, and fmi2ValueReference is unsigned.

#include <cstddef>

namespace driveloop {

// NOLINTBEGIN(performance-enum-size): the standard's are C enumerations
enum class FmiStatus : int { ok, warning, discard, error, fatal, pending };
enum class FmiType : int { model_exchange, co_simulation };
enum class FmiStatusKind : int { do_step, pending, last_successful_time, terminated };
// NOLINTEND(performance-enum-size)

struct FmiCallbacks {
    /// `message` is a format for printf.
    void (*logger)(void* environment, const char* instance, FmiStatus status, const char* category,
                   const char* message, ...);
    void* (*allocate)(std::size_t count, std::size_t size);
    void (*free)(void* memory);
    void (*step_finished)(void* environment, FmiStatus status);
    void* environment;
};

} // namespace driveloop
