#pragma once

#include "io/text/problems.h"
#include "io/udp/udp_socket.h"
#include "tools/station/web_message.h"

#include <functional>
#include <memory>

namespace driveloop {

/// Both are called on many threads at once, may take their time, and must not throw.
struct WebHandlers {
    std::function<WebResponse(const WebRequest&)> request;
    /// Gives the answer to one message of a WebSocket.
    std::function<std::string(const std::string&)> message;
};

/// HTTP and WebSocket, with a thread for each connection.
///
/// It only ever answers: the next message is not read until the last answer has gone. So a client that stops
/// reading holds one answer in memory, until it is dropped.
class WebServer {
public:
    static constexpr std::size_t most_connections = 64;
    static constexpr std::size_t largest_request = 16384; ///< bytes of a body or a message

    /// Throws BadInput, at `origin`, if it cannot listen.
    WebServer(const Endpoint& local, const Origin& origin, WebHandlers handlers);
    WebServer(const WebServer&) = delete;
    WebServer& operator=(const WebServer&) = delete;
    WebServer(WebServer&&) = delete;
    WebServer& operator=(WebServer&&) = delete;
    /// Waits for the handlers that are running.
    ~WebServer();

    [[nodiscard]] std::uint16_t port() const;

private:
    struct Parts;
    std::unique_ptr<Parts> parts_;
};

} // namespace driveloop
