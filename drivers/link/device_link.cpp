#include "drivers/link/device_link.h"

#include "drivers/can/byte_streams.h"

#include <sys/ioctl.h>

#include <fmt/core.h>

#include <algorithm>

namespace driveloop {
namespace {

constexpr std::int64_t reopening_interval_ns = 250'000'000;
constexpr int most_foreign_at_once = 256; // so that a flood cannot hold the caller
constexpr double longest_queue = 0.05;    // s of bytes that may wait in a serial port
constexpr double bits_per_byte = 10;

} // namespace

DeviceLink::DeviceLink(LinkSettings settings) : settings_(std::move(settings)) {
    if (settings_.is_serial()) {
        unsent_.reserve(buffer_.size());
        open_port();
        return;
    }
    try {
        socket_.emplace(settings_.from);
    } catch (const std::system_error& error) {
        throw BadInput(settings_.origin,
                       fmt::format("cannot use {}: {}", to_string(settings_.from), error.code().message()),
                       "Give one of this host's own addresses, and a port that no other program holds.");
    }
    if (settings_.to.port != 0) {
        socket_->favour(settings_.to);
    }
}

void DeviceLink::open_port() {
    port_ = open_serial_port(settings_.device, settings_.baud, settings_.origin);
    unsent_.clear();
}

bool DeviceLink::has_port() {
    if (!port_ && monotonic_ns() >= next_try_ns_) {
        try {
            open_port();
        } catch (const BadInput&) {
            next_try_ns_ = monotonic_ns() + reopening_interval_ns;
        }
    }
    return static_cast<bool>(port_);
}

void DeviceLink::note_error() {
    if (errno != EAGAIN && errno != EINTR) {
        port_ = Descriptor();
        next_try_ns_ = monotonic_ns() + reopening_interval_ns;
    }
}

bool DeviceLink::finish_packet() {
    if (unsent_.empty()) {
        return true;
    }
    const ssize_t written = ::write(port_.get(), unsent_.data(), unsent_.size());
    if (written < 0) {
        note_error();
        return false;
    }
    unsent_.erase(unsent_.begin(), unsent_.begin() + written);
    return unsent_.empty();
}

bool DeviceLink::send(LinkBytes packet) {
    if (socket_) {
        return settings_.to.port != 0 && socket_->send(settings_.to, packet);
    }
    if (!has_port() || !finish_packet()) {
        return false;
    }
    if (int queued = 0; ioctl(port_.get(), TIOCOUTQ, &queued) == 0 &&
                        queued * bits_per_byte > longest_queue * settings_.baud) {
        return false;
    }
    const ssize_t written = ::write(port_.get(), packet.data(), packet.size());
    if (written < 0) {
        note_error();
        return false;
    }
    unsent_.assign(packet.begin() + written, packet.end());
    return true;
}

std::optional<LinkBytes> DeviceLink::receive() {
    if (socket_) {
        for (int passed = 0; passed < most_foreign_at_once; ++passed, ++foreign_) {
            const auto datagram = socket_->receive();
            if (!datagram) {
                break;
            }
            if (datagram->from.address == settings_.to.address &&
                (settings_.to.port == 0 || datagram->from.port == settings_.to.port)) {
                return datagram->bytes;
            }
        }
        return std::nullopt;
    }
    if (!has_port()) {
        return std::nullopt;
    }
    const ssize_t count = ::read(port_.get(), buffer_.data(), buffer_.size());
    if (count > 0) {
        return LinkBytes(buffer_).first(static_cast<std::size_t>(count));
    }
    errno = count == 0 ? EIO : errno; // a port that has hung up reads as empty
    note_error();
    return std::nullopt;
}

} // namespace driveloop
