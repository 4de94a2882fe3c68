#include "tools/station/web_server.h"

#include "io/text/strings.h"

#include <utility> // Boost 1.74 uses std::exchange without it

#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/http/read.hpp>
#include <boost/beast/http/string_body.hpp>
#include <boost/beast/http/write.hpp>
#include <boost/beast/websocket/stream.hpp>
#include <fmt/core.h>

#include <fcntl.h>
#include <poll.h>
#include <sys/socket.h>

#include <atomic>
#include <list>
#include <thread>

namespace driveloop {
namespace {

namespace asio = boost::asio;
namespace http = boost::beast::http;
namespace websocket = boost::beast::websocket;
using Tcp = asio::ip::tcp;
using Socket = asio::basic_stream_socket<Tcp, asio::io_context::executor_type>;
using HttpRequest = http::request<http::string_body>;

constexpr std::int64_t patience_ns = 20'000'000'000; // for a client to say something, or to take an answer
constexpr std::int64_t never = std::numeric_limits<std::int64_t>::max();
constexpr int look_ms = 100;

WebRequest plain_request(const HttpRequest& request, const Socket& socket) {
    WebRequest plain{.method = std::string(request.method_string()),
                     .body = request.body(),
                     .local_address = socket.local_endpoint().address().to_string()};
    plain.set_target(std::string(request.target()));
    for (const auto& field : request) {
        std::string& value = plain.headers[lower_case(std::string(field.name_string()))];
        value += (value.empty() ? "" : "; ") + std::string(field.value());
    }
    return plain;
}

class Connection {
public:
    Connection(Socket socket, const WebHandlers& handlers)
        : socket_(std::move(socket)), handle_(::fcntl(socket_.native_handle(), F_DUPFD_CLOEXEC, 0)),
          handlers_(&handlers), thread_([this] { work(); }) {}
    Connection(const Connection&) = delete;
    Connection& operator=(const Connection&) = delete;
    Connection(Connection&&) = delete;
    Connection& operator=(Connection&&) = delete;
    ~Connection() {
        drop();
        thread_.join();
        ::close(handle_);
    }

    [[nodiscard]] bool done() const noexcept { return done_; }
    [[nodiscard]] bool overdue() const noexcept { return monotonic_ns() > deadline_; }
    /// Ends whatever its thread is waiting for.
    void drop() const noexcept { ::shutdown(handle_, SHUT_RDWR); }

private:
    void work() noexcept {
        try {
            serve();
        } catch (const std::exception&) { // NOLINT(bugprone-empty-catch)
                                          // The client has gone, or is no client.
        }
        ::shutdown(handle_, SHUT_WR);
        done_ = true;
    }

    /// The client is not to blame for a handler's time.
    auto handled(const auto& handler, const auto& question) {
        deadline_ = never;
        auto answer = handler(question);
        deadline_ = monotonic_ns() + patience_ns;
        return answer;
    }

    void serve() {
        socket_.set_option(Tcp::no_delay(true));
        boost::beast::flat_buffer buffer;
        http::request_parser<http::string_body> parser;
        parser.body_limit(WebServer::largest_request);
        boost::beast::error_code error;
        http::read(socket_, buffer, parser, error);
        if (error == http::error::end_of_stream) {
            return;
        }
        const WebResponse answer =
            error ? WebResponse{.status = 400, .body = "This request is malformed, or too large.\n"}
                  : handled(handlers_->request, plain_request(parser.get(), socket_));
        answer.status == 101 ? converse(parser.get()) : send(answer);
    }

    void send(const WebResponse& answer) {
        http::response<http::string_body> response(static_cast<http::status>(answer.status), 11, answer.body);
        response.set(http::field::content_type, answer.type);
        for (const auto& [name, value] : answer.headers) {
            response.set(name, value);
        }
        response.keep_alive(false);
        response.prepare_payload();
        http::write(socket_, response);
    }

    void converse(const HttpRequest& request) {
        websocket::stream<Socket&, false> stream(socket_);
        stream.read_message_max(WebServer::largest_request);
        stream.accept(request);
        for (boost::beast::flat_buffer buffer;; buffer.clear()) {
            stream.read(buffer);
            const std::string message(static_cast<const char*>(buffer.data().data()), buffer.size());
            const std::string answer = handled(handlers_->message, message);
            stream.write(asio::buffer(answer));
        }
    }

    Socket socket_;
    int handle_; ///< a second one for the socket, since Beast may close the first while another thread drops
                 ///< it
    const WebHandlers* handlers_;
    std::atomic<std::int64_t> deadline_{monotonic_ns() + patience_ns};
    std::atomic<bool> done_{false};
    std::thread thread_;
};

} // namespace

struct WebServer::Parts {
    Parts(const Endpoint& local, WebHandlers web_handlers)
        : handlers(std::move(web_handlers)),
          acceptor(context.get_executor(), {asio::ip::make_address(to_string(local.address)), local.port}) {
        ::fcntl(acceptor.native_handle(), F_SETFD, FD_CLOEXEC);
        acceptor.non_blocking(true);
        thread = std::jthread([this](const std::stop_token& stop) { listen(stop); });
    }

    void listen(const std::stop_token& stop) {
        const Tcp protocol = acceptor.local_endpoint().protocol();
        while (!stop.stop_requested()) {
            pollfd waiting{.fd = acceptor.native_handle(), .events = POLLIN};
            ::poll(&waiting, 1, look_ms);
            connections.remove_if([](const Connection& each) { return each.done(); });
            for (const Connection& each : connections) {
                if (each.overdue()) {
                    each.drop();
                }
            }
            try {
                if (const int handle = ::accept4(waiting.fd, nullptr, nullptr, SOCK_CLOEXEC); handle >= 0) {
                    Socket socket(context.get_executor(), protocol, handle);
                    if (connections.size() < most_connections) {
                        connections.emplace_back(std::move(socket), handlers);
                    }
                }
            } catch (const std::exception&) { // NOLINT(bugprone-empty-catch)
                                              // There is no thread for it, so it is closed.
            }
        }
    }

    WebHandlers handlers;
    asio::io_context context;
    asio::basic_socket_acceptor<Tcp, asio::io_context::executor_type> acceptor;
    std::list<Connection> connections;
    std::jthread thread;
};

WebServer::WebServer(const Endpoint& local, const Origin& origin, WebHandlers handlers) {
    try {
        parts_ = std::make_unique<Parts>(local, std::move(handlers));
    } catch (const boost::system::system_error& error) {
        const std::string place = to_string(local);
        throw BadInput(
            origin.file.empty() ? Origin{"--station"} : origin,
            fmt::format("the station cannot listen on {}: {}", place, error.code().message()),
            error.code() == asio::error::address_in_use
                ? "Another station may be running. End it, or choose another port with --set "
                  "rig.station.listen=" +
                      place.substr(0, place.rfind(':')) + ":PORT."
                : "Use one of this host's own addresses (`ip address` lists them) and a port above 1023.");
    }
}

WebServer::~WebServer() = default;

std::uint16_t WebServer::port() const {
    return parts_->acceptor.local_endpoint().port();
}

} // namespace driveloop
