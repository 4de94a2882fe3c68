#pragma once

#include "drivers/can/descriptor.h"

#include <cstdint>
#include <filesystem>

namespace driveloop {

/// Keeps a trainee's drives and their removal apart, across programs. The system lets go of it when its
/// program dies.
class TraineeLock {
public:
    enum class Purpose : std::uint8_t { driving, removal };

    /// `folder` is that of the records. Throws BadInput if it is held for the other purpose.
    TraineeLock(const std::filesystem::path& folder, std::int64_t trainee, Purpose purpose);

private:
    Descriptor file_;
};

} // namespace driveloop
