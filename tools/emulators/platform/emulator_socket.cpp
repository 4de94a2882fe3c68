#include "tools/emulators/platform/emulator_socket.h"

#include <fcntl.h>
#include <poll.h>
#include <termios.h>

#include <fmt/core.h>

#include <cstdlib>
#include <filesystem>

namespace driveloop {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t most_at_once = 4096;

} // namespace

EmulatorSocket::EmulatorSocket(const LinkSettings& link, std::string name) : name_(std::move(name)) {
    if (link.is_serial()) {
        plug_in();
        return;
    }
    const Endpoint local{link.to.address.is_loopback() ? link.to.address : loopback, link.to.port};
    try {
        socket_.emplace(local);
    } catch (const std::system_error& error) {
        throw BadInput(
            link.origin, fmt::format("cannot listen on {}: {}", to_string(local), error.code().message()),
            "End the other emulator, or choose a port with --set rig.platform.base.to=127.0.0.1:PORT.");
    }
}

void EmulatorSocket::plug_in() {
    if (socket_ || terminal_) {
        return;
    }
    terminal_ = Descriptor(posix_openpt(O_RDWR | O_NOCTTY | O_NONBLOCK | O_CLOEXEC));
    std::array<char, 64> path{};
    if (!terminal_ || unlockpt(terminal_.get()) != 0 ||
        ptsname_r(terminal_.get(), path.data(), path.size()) != 0) {
        throw BadInput({"driveloop emulate platform"},
                       "cannot make a pseudo-terminal: " + last_system_error(), "Mount /dev/pts.");
    }
    terminal_path_ = path.data();
    far_end_ = Descriptor(open(path.data(), O_RDWR | O_NOCTTY | O_CLOEXEC));
    termios mode{};
    cfmakeraw(&mode);
    tcsetattr(terminal_.get(), TCSANOW, &mode);
    if (name_.empty()) {
        return;
    }
    // Only a link that an emulator left behind is replaced.
    std::error_code error;
    if (fs::read_symlink(name_, error).parent_path() == fs::path(terminal_path_).parent_path()) {
        fs::remove(name_, error);
    }
    fs::create_symlink(terminal_path_, name_, error);
    if (error) {
        throw BadInput({"--link"}, fmt::format("cannot make {}: {}", name_, error.message()),
                       "Give a new name in a folder that you may write to.");
    }
}

void EmulatorSocket::unplug() {
    if (std::error_code error; terminal_ && fs::read_symlink(name_, error) == terminal_path_) {
        fs::remove(name_, error);
    }
    terminal_ = Descriptor();
    far_end_ = Descriptor();
}

std::string EmulatorSocket::place() const {
    return socket_ ? to_string(socket_->local()) : name_.empty() ? terminal_path_ : name_;
}

std::string EmulatorSocket::flags_for(const LinkSettings& link) const {
    if (std::error_code error;
        link.place() == place() || (!socket_ && fs::equivalent(link.device, place(), error))) {
        return "";
    }
    return socket_ ? fmt::format("--set rig.platform.base.to={} --set rig.platform.base.listen=127.0.0.1",
                                 place())
                   : "--set rig.platform.base.device=" + place();
}

BasePackets EmulatorSocket::receive(double time) {
    pollfd request{.fd = socket_ ? socket_->descriptor() : terminal_.get(), .events = POLLIN};
    poll(&request, 1, static_cast<int>(1000 * time));
    BasePackets packets;
    while (socket_ && packets.size() < most_at_once) {
        const auto datagram = socket_->receive();
        if (!datagram) {
            break;
        }
        host_ = datagram->from;
        packets.emplace_back(datagram->bytes.begin(), datagram->bytes.end());
    }
    while (terminal_ && packets.size() < most_at_once) {
        std::array<std::uint8_t, 64> bytes{};
        const ssize_t count = ::read(terminal_.get(), bytes.data(), bytes.size());
        if (count <= 0) {
            break;
        }
        packets.emplace_back(bytes.begin(), bytes.begin() + count);
    }
    return packets;
}

void EmulatorSocket::send(const BasePackets& packets) {
    for (const auto& packet : packets) {
        if (socket_ && host_) {
            socket_->send(*host_, packet);
        } else if (terminal_ && ::write(terminal_.get(), packet.data(), packet.size()) < 0) {
            return; // nobody is reading
        }
    }
}

} // namespace driveloop
