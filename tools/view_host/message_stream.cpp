#include "tools/view_host/message_stream.h"

#include <sys/socket.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>

namespace driveloop {

void MessageStream::send(const ViewMessage& message) {
    const std::vector<std::uint8_t> bytes = encode_view_message(message);
    const auto length = std::bit_cast<std::array<std::uint8_t, 4>>(static_cast<std::uint32_t>(bytes.size()));
    out_.insert(out_.end(), length.begin(), length.end());
    out_.insert(out_.end(), bytes.begin(), bytes.end());
    idle();
}

bool MessageStream::idle() {
    while (sent_ < out_.size()) {
        const ssize_t count =
            ::send(socket_.get(), &out_[sent_], out_.size() - sent_, MSG_DONTWAIT | MSG_NOSIGNAL);
        if (count < 0) {
            return false; // if the other end has gone, receive() finds that after its last words
        }
        sent_ += static_cast<std::size_t>(count);
    }
    out_.clear();
    sent_ = 0;
    return true;
}

bool MessageStream::fill(std::size_t size) {
    constexpr std::size_t gulp = 65536;
    while (!ended_ && in_.size() < size) {
        const std::size_t held = in_.size();
        in_.resize(std::min(size, held + gulp));
        const ssize_t count = recv(socket_.get(), &in_[held], in_.size() - held, MSG_DONTWAIT);
        in_.resize(held + static_cast<std::size_t>(std::max<ssize_t>(count, 0)));
        if (count <= 0) {
            ended_ = count == 0 || (errno != EAGAIN && errno != EINTR);
            return false;
        }
    }
    return !ended_;
}

std::optional<ViewMessage> MessageStream::receive() {
    if (!length_) {
        if (!fill(sizeof(std::uint32_t))) {
            return std::nullopt;
        }
        std::memcpy(&length_.emplace(), in_.data(), in_.size());
        in_.clear();
    }
    std::optional<ViewMessage> message;
    if (*length_ <= limit_) {
        if (!fill(*length_)) {
            return std::nullopt;
        }
        message = decode_view_message(in_);
    }
    in_.clear();
    length_.reset();
    ended_ = garbled_ = !message;
    return message;
}

} // namespace driveloop
