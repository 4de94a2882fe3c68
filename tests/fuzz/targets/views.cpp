// The stream between a simulator and a view: the length before each message, and the message.

#include "tests/fuzz/targets/parsers.h"
#include "tools/view_host/message_stream.h"

#include <sys/socket.h>

namespace driveloop::fuzz {
namespace {

/// Two ends that reach nothing but each other.
std::array<Descriptor, 2> joined_sockets() {
    std::array<int, 2> ends{};
    require(::socketpair(AF_UNIX, SOCK_STREAM | SOCK_NONBLOCK, 0, ends.data()) == 0, "sockets can be joined");
    return {Descriptor(ends[0]), Descriptor(ends[1])};
}

/// The messages that are heard, each as it would be sent again, when the bytes come in these pieces.
std::vector<std::vector<std::uint8_t>> heard_in(const Parts& pieces) {
    auto [near, far] = joined_sockets();
    MessageStream stream(std::move(near), 4096);
    std::vector<std::vector<std::uint8_t>> heard;
    for (const Part& piece : pieces) {
        if (stream.ended()) {
            break;
        }
        require(::send(far.get(), piece.bytes.data(), piece.bytes.size(), 0) == std::ssize(piece.bytes),
                "a piece fits into the socket");
        while (const auto message = stream.receive()) {
            heard.push_back(encode_view_message(*message));
        }
    }
    far = Descriptor();
    require(!stream.receive() && stream.ended(), "a stream ends with its other end");
    return heard;
}

} // namespace

void hear_view(const Parts& parts) {
    Part whole;
    for (const Part& part : parts) {
        decode_view_message(part.raw());
        whole.bytes += part.bytes;
    }
    require(heard_in(parts) == heard_in({whole}), "what is heard does not depend on how it is cut");
}

/// Each message as its length and then itself, and all of them in a row.
std::vector<Parts> view_seeds() {
    std::vector<Parts> all(1);
    for (const ViewMessage& message :
         std::vector<ViewMessage>{ViewRun{1, "car", "a = 1", {"body.x"}}, ViewFrame{1, {2}},
                                  ViewBanner{"Wait"}, ViewControls{1, {}, {{"safety.arm", 1}}}}) {
        const std::vector<std::uint8_t> bytes = encode_view_message(message);
        const std::array<std::uint8_t, 4> length{static_cast<std::uint8_t>(bytes.size())};
        const Parts framed{Part::of("view", length), Part::of("view", bytes)};
        require(heard_in(framed) == std::vector(1, bytes), "a sound message is heard");
        all.front().insert(all.front().end(), framed.begin(), framed.end());
        all.push_back(framed);
    }
    return all;
}

} // namespace driveloop::fuzz
