#include "drivers/can/byte_streams.h"
#include "drivers/can/transport.h"
#include "io/can/slcan.h"

#include <sys/socket.h>

#include <algorithm>

namespace driveloop {
namespace {

constexpr std::size_t most_waiting = 16384;  // bytes: more would reach the other end far too late
constexpr std::int64_t redial = 200'000'000; // ns

/// With `listen` it plays the adapter, and the other end opens the channel. Otherwise it opens an adapter's.
class Slcan final : public CanTransport {
public:
    Slcan(TransportSettings settings, double bit_rate)
        : settings_(std::move(settings)),
          opening_("C\r" + slcan_bit_rate_command(bit_rate).value_or("") + "\rO\r") {
        if (settings_.listen) {
            listener_ = listen_on_tcp(*settings_.listen, settings_.origin);
        } else if (!settings_.to) {
            begin(open_serial_port(settings_.device, settings_.baud, settings_.origin));
        }
    }
    Slcan(const Slcan&) = delete;
    Slcan& operator=(const Slcan&) = delete;
    Slcan(Slcan&&) = delete;
    Slcan& operator=(Slcan&&) = delete;
    ~Slcan() override {
        waiting_ += listener_ ? "" : "C\r";
        flush();
    }

    void receive(std::vector<CanFrame>& frames) override {
        if (!stream_) {
            find_other_end();
        }
        std::array<char, 16384> bytes;
        const ssize_t size = stream_ ? read(stream_.get(), bytes.data(), bytes.size()) : 0;
        if (size == 0 || (size < 0 && errno != EAGAIN && errno != EINTR)) {
            hang_up();
        }
        for (const char byte : std::span(bytes).first(static_cast<std::size_t>(std::max<ssize_t>(size, 0)))) {
            if (const auto line = lines_.feed(byte)) {
                take(*line, frames);
            }
        }
        flush();
    }

    void send(std::span<const CanFrame> frames) override {
        for (const CanFrame& frame : frames) {
            if (waiting_.size() >= most_waiting) {
                flush();
            }
            if (open_ && waiting_.size() < most_waiting) {
                waiting_ += slcan_line(frame);
            } else {
                ++lost;
            }
        }
        flush();
    }

    [[nodiscard]] int descriptor() const noexcept override {
        return stream_ ? stream_.get() : listener_.get();
    }
    [[nodiscard]] bool connected() const noexcept override { return open_; }
    [[nodiscard]] std::string place() const override {
        return settings_.listen ? "SLCAN on " + to_string(*settings_.listen)
               : settings_.to   ? "SLCAN to " + to_string(*settings_.to)
                                : "SLCAN on " + settings_.device;
    }

private:
    void begin(Descriptor stream) {
        stream_ = std::move(stream);
        lines_ = {};
        open_ = !listener_;
        heard_frame_ = false;
        waiting_ = open_ ? opening_ : "";
        flush();
    }

    void hang_up() {
        stream_ = Descriptor();
        open_ = false;
        waiting_.clear();
    }

    void find_other_end() {
        if (listener_) {
            IpAddress from;
            Descriptor stream = accept_tcp(listener_, from);
            if (stream && (settings_.allow.empty() ? from.is_loopback()
                                                   : std::ranges::count(settings_.allow, from) > 0)) {
                begin(std::move(stream));
            } else if (stream) {
                ++errors;
            }
        } else if (settings_.to) {
            if (const std::int64_t now = monotonic_ns(); now >= next_dial_ && !is_connected(dialling_)) {
                dialling_ = begin_tcp_connection(*settings_.to);
                next_dial_ = now + redial;
            }
            if (is_connected(dialling_)) {
                begin(std::exchange(dialling_, Descriptor()));
            }
        }
    }

    void take(std::string_view line, std::vector<CanFrame>& frames) {
        if (const auto frame = slcan_frame(line)) {
            frames.push_back(*frame);
            open_ = heard_frame_ = true;
        } else if (listener_ && !line.empty()) {
            answer(line);
        } else if (is_slcan_frame(line) || (heard_frame_ && line.starts_with(SlcanLines::refusal))) {
            ++errors; // an adapter that is closed already refuses the first command
        }
    }

    void answer(std::string_view command) {
        const auto [reply, open, refused] = slcan_answer(command);
        open_ = open.value_or(open_);
        errors += refused ? 1 : 0;
        waiting_ += waiting_.size() < most_waiting ? reply : "";
    }

    void flush() {
        if (!stream_ || waiting_.empty()) {
            return;
        }
        const ssize_t size = settings_.device.empty()
                                 ? ::send(stream_.get(), waiting_.data(), waiting_.size(), MSG_NOSIGNAL)
                                 : write(stream_.get(), waiting_.data(), waiting_.size());
        waiting_.erase(0, static_cast<std::size_t>(std::max<ssize_t>(size, 0)));
    }

    TransportSettings settings_;
    std::string opening_;
    Descriptor listener_;
    Descriptor dialling_;
    Descriptor stream_;
    std::int64_t next_dial_ = 0;
    SlcanLines lines_;
    std::string waiting_;
    bool open_ = false;
    bool heard_frame_ = false;
};

} // namespace

std::unique_ptr<CanTransport> open_slcan(const TransportSettings& settings, double bit_rate) {
    return std::make_unique<Slcan>(settings, bit_rate);
}

} // namespace driveloop
