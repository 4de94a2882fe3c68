#include "drivers/can/descriptor.h"
#include "drivers/can/transport.h"

#include <linux/can.h>
#include <linux/can/raw.h>
#include <net/if.h>
#include <sys/socket.h>

#include <fmt/core.h>

#include <algorithm>
#include <cstring>
#include <deque>

namespace driveloop {
namespace {

constexpr int most_read_at_once = 256;
constexpr std::size_t most_waiting = 256; // the kernel's own queue often holds only ten

class SocketCan final : public CanTransport {
public:
    SocketCan(int descriptor, std::string name) : socket_(descriptor), name_(std::move(name)) {}

    void receive(std::vector<CanFrame>& frames) override {
        for (int count = 0; count < most_read_at_once; ++count) {
            canfd_frame raw{};
            const ssize_t size = read_one(raw);
            if (size <= 0) {
                return;
            }
            CanFrame frame = frame_with_flagged_id(raw.can_id);
            frame.fd = size == CANFD_MTU;
            frame.bit_rate_switch = frame.fd && (raw.flags & CANFD_BRS) != 0;
            frame.size = frame.fd && raw.len <= fd_frame_bytes ? fd_sizes[length_code(raw.len)] : raw.len;
            if ((size != CAN_MTU && !frame.fd) || (raw.can_id & CAN_ERR_FLAG) != 0 || !is_valid(frame)) {
                ++errors;
                continue;
            }
            std::copy_n(std::begin(raw.data), frame.remote ? 0 : raw.len, frame.data.begin());
            frames.push_back(frame);
        }
    }

    void send(std::span<const CanFrame> frames) override {
        waiting_.insert(waiting_.end(), frames.begin(), frames.end());
        while (!waiting_.empty()) {
            const CanFrame& frame = waiting_.front();
            canfd_frame raw{.can_id = flagged_id(frame), .len = frame.size};
            raw.flags = frame.fd ? CANFD_FDF | (frame.bit_rate_switch ? CANFD_BRS : 0) : 0;
            std::ranges::copy(frame.bytes(), std::begin(raw.data));
            if (::send(socket_.get(), &raw, frame.fd ? CANFD_MTU : CAN_MTU, MSG_DONTWAIT | MSG_NOSIGNAL) <
                0) {
                if ((errno == ENOBUFS || errno == EAGAIN) && waiting_.size() <= most_waiting) {
                    return;
                }
                ++lost;
            }
            waiting_.pop_front();
        }
    }

    [[nodiscard]] int descriptor() const noexcept override { return socket_.get(); }
    [[nodiscard]] std::string place() const override { return "SocketCAN on " + name_; }

private:
    /// With each frame the kernel tells how many it has dropped for want of room.
    ssize_t read_one(canfd_frame& raw) {
        iovec part{&raw, sizeof raw};
        alignas(cmsghdr) std::array<char, CMSG_SPACE(sizeof(std::uint32_t))> control{};
        msghdr header{.msg_iov = &part,
                      .msg_iovlen = 1,
                      .msg_control = control.data(),
                      .msg_controllen = control.size()};
        const ssize_t size = recvmsg(socket_.get(), &header, MSG_DONTWAIT);
        if (const cmsghdr* note = CMSG_FIRSTHDR(&header);
            size > 0 && note != nullptr && note->cmsg_type == SO_RXQ_OVFL) {
            std::uint32_t dropped = 0;
            std::memcpy(&dropped, CMSG_DATA(note), sizeof dropped);
            lost += dropped - std::exchange(dropped_, dropped);
        }
        return size;
    }

    Descriptor socket_;
    std::string name_;
    std::deque<CanFrame> waiting_;
    std::uint32_t dropped_ = 0;
};

} // namespace

std::unique_ptr<CanTransport> adopt_socketcan(int descriptor, const std::string& name) {
    return std::make_unique<SocketCan>(descriptor, name);
}

std::unique_ptr<CanTransport> open_socketcan(const TransportSettings& settings) {
    const std::string& name = settings.interface;
    Descriptor can(socket(PF_CAN, SOCK_RAW | SOCK_CLOEXEC, CAN_RAW));
    if (!can) {
        throw BadInput(
            settings.origin, "this kernel offers no SocketCAN: " + last_system_error(),
            R"(Load it with `modprobe can_raw`, or use a transport that needs none: "slcan" over a )"
            R"(serial port or TCP, "cannelloni" over UDP, or "log" to play a candump log.)");
    }
    const int on = 1;
    const can_err_mask_t all_errors = CAN_ERR_MASK;
    setsockopt(can.get(), SOL_CAN_RAW, CAN_RAW_FD_FRAMES, &on, sizeof on);
    setsockopt(can.get(), SOL_CAN_RAW, CAN_RAW_ERR_FILTER, &all_errors, sizeof all_errors);
    setsockopt(can.get(), SOL_SOCKET, SO_RXQ_OVFL, &on, sizeof on);
    const sockaddr_can address{.can_family = AF_CAN,
                               .can_ifindex = static_cast<int>(if_nametoindex(name.c_str()))};
    if (address.can_ifindex == 0 ||
        bind(can.get(), reinterpret_cast<const sockaddr*>(&address), sizeof address) != 0) {
        throw BadInput(settings.origin,
                       fmt::format("cannot use the CAN interface {}: {}", name, last_system_error()),
                       "`ip link show type can` lists the interfaces, and `ip link add vcan0 type vcan` "
                       "makes a virtual one.");
    }
    int error = 0;
    socklen_t size = sizeof error;
    if (getsockopt(can.get(), SOL_SOCKET, SO_ERROR, &error, &size) == 0 && error == ENETDOWN) {
        throw BadInput(settings.origin, fmt::format("the CAN interface {} is down", name),
                       fmt::format("Bring it up with `ip link set {} up type can bitrate 500000`.", name));
    }
    return adopt_socketcan(can.release(), name);
}

} // namespace driveloop
