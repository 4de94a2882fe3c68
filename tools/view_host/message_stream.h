#pragma once

#include "drivers/can/descriptor.h"
#include "io/view/view_messages.h"

namespace driveloop {

/// One end of the connection between a simulator and a view. It never waits.
class MessageStream {
public:
    /// `limit` is the most bytes that a message from the other end may have.
    MessageStream(Descriptor socket, std::size_t limit) : socket_(std::move(socket)), limit_(limit) {}

    /// Queues what the socket does not take at once. Send only while idle(), and the queue is bounded.
    void send(const ViewMessage& message);
    /// Sends what it can of the queue, and says whether that is now empty.
    bool idle();
    std::optional<ViewMessage> receive();

    /// The other end has gone, or is garbled.
    [[nodiscard]] bool ended() const noexcept { return ended_; }
    /// It sent what is no message of this version.
    [[nodiscard]] bool garbled() const noexcept { return garbled_; }
    [[nodiscard]] int descriptor() const noexcept { return socket_.get(); }

private:
    /// Reads until `in_` holds that many bytes, and says whether it does.
    bool fill(std::size_t size);

    Descriptor socket_;
    std::size_t limit_;
    std::vector<std::uint8_t> out_;
    std::size_t sent_ = 0;
    std::vector<std::uint8_t> in_;
    std::optional<std::uint32_t> length_; ///< of the message that is coming in
    bool ended_ = false;
    bool garbled_ = false;
};

} // namespace driveloop
