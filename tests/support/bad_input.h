#pragma once

#include "io/text/problems.h"

#include <gmock/gmock.h>

#include <string>

namespace driveloop {

/// What the user is told when `action` refuses its input.
template <typename Action>
std::string refusal_of(Action action) {
    try {
        action();
    } catch (const BadInput& error) {
        return error.what();
    }
    return "nothing was refused";
}

/// Matches a message that holds every one of the parts.
template <typename... Parts>
auto says(const Parts&... parts) {
    return testing::AllOf(testing::HasSubstr(parts)...);
}

} // namespace driveloop
