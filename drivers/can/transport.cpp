#include "drivers/can/transport.h"

#include <poll.h>

#include <algorithm>

namespace driveloop {

std::unique_ptr<CanTransport> open_transport(const TransportSettings& settings, double bit_rate) {
    if (settings.kind == TransportKind::socketcan) {
        return open_socketcan(settings);
    }
    return settings.kind == TransportKind::slcan ? open_slcan(settings, bit_rate) : open_cannelloni(settings);
}

void await_input(std::span<const int> descriptors, std::int64_t ns) {
    constexpr std::int64_t second = 1'000'000'000;
    std::vector<pollfd> polled(descriptors.size());
    std::ranges::transform(descriptors, polled.begin(), [](int each) { return pollfd{each, POLLIN, 0}; });
    ns = std::max<std::int64_t>(ns, 0);
    const timespec timeout{ns / second, ns % second};
    ppoll(polled.data(), polled.size(), &timeout, nullptr);
}

} // namespace driveloop
