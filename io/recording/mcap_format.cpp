#include "io/recording/mcap_format.h"

#include <zlib.h>

namespace driveloop {

std::uint32_t mcap_crc(ByteView bytes, std::uint32_t so_far) {
    // Given a null pointer, zlib would start the sum afresh.
    return bytes.empty() ? so_far : static_cast<std::uint32_t>(crc32_z(so_far, bytes.data(), bytes.size()));
}

} // namespace driveloop
