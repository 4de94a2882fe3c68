#include "drivers/cockpit/keyboard_cockpit.h"

#include <poll.h>
#include <termios.h>
#include <unistd.h>

#include <cerrno>

namespace driveloop {

/// Keys arrive at once and unechoed while it lives.
class KeyboardCockpit::KeyMode {
public:
    explicit KeyMode(int terminal) : terminal_(terminal) {
        tcgetattr(terminal_, &saved_);
        termios mode = saved_;
        mode.c_lflag &= ~tcflag_t{ICANON | ECHO};
        mode.c_cc[VMIN] = 1;
        mode.c_cc[VTIME] = 0;
        // Suspending or aborting from the keyboard would leave hardware where it stands.
        mode.c_cc[VSUSP] = _POSIX_VDISABLE;
        mode.c_cc[VQUIT] = _POSIX_VDISABLE;
        // What was typed before is dropped: a stray Enter must not arm.
        tcsetattr(terminal_, TCSANOW, &mode);
        tcflush(terminal_, TCIFLUSH);
    }
    KeyMode(const KeyMode&) = delete;
    KeyMode& operator=(const KeyMode&) = delete;
    ~KeyMode() {
        tcflush(terminal_, TCIFLUSH); // or the shell would get the last keys
        tcsetattr(terminal_, TCSANOW, &saved_);
    }

private:
    int terminal_;
    termios saved_{};
};

bool KeyboardCockpit::available(int terminal) {
    // A background job that touched its terminal would be stopped.
    const pid_t foreground = tcgetpgrp(terminal);
    return isatty(terminal) == 1 && (foreground <= 0 || foreground == getpgrp());
}

KeyboardCockpit::KeyboardCockpit(const SignalTable& table, KeyboardRole role, const Origin& origin,
                                 int terminal)
    : role_(role), controls_(table, role) {
    if (!available(terminal)) {
        throw BadInput(
            origin, "the keyboard cannot drive, because standard input is not a terminal in the foreground",
            "Run it in a terminal, or drive with --inputs, --cycle or another rig.");
    }
    mode_ = std::make_unique<KeyMode>(terminal);
    thread_ = std::jthread([this, terminal](const std::stop_token& stop) { listen(terminal, stop); });
}

KeyboardCockpit::~KeyboardCockpit() = default;

void KeyboardCockpit::listen(int terminal, const std::stop_token& stop) {
    constexpr int patience_ms = 50;
    KeyDecoder decoder;
    while (!stop.stop_requested() && !finished_) {
        pollfd request{.fd = terminal, .events = POLLIN};
        if (poll(&request, 1, patience_ms) <= 0) {
            decoder.pause();
            continue;
        }
        char byte = 0;
        if (const ssize_t count = ::read(terminal, &byte, 1); count != 1) {
            finished_ = count == 0 || (errno != EINTR && errno != EAGAIN);
            continue;
        }
        const std::optional<Key> key = decoder.feed(byte);
        if (!key) {
            continue;
        }
        if (*key == Key::quit) {
            finished_ = true;
        } else if (Key* slot = keys_.claim()) {
            *slot = *key;
            keys_.push();
        }
    }
}

void KeyboardCockpit::read(Tick& tick) noexcept {
    if (const Key* key = keys_.front()) {
        controls_.press(*key, tick);
        keys_.pop();
    }
    controls_.advance(tick);
}

std::string KeyboardCockpit::help() const {
    const std::string switches =
        "d drive  n neutral  r reverse  p park  h parking brake  + - retarder\n"
        "Enter arm  q quit" +
        std::string(controls_.has_platform() ? "  e raise the platform or clear its fault  x park it" : "");
    return role_ == KeyboardRole::driver
               ? "Up throttle  Down brake  Left Right steer  Space full brake  c coast\n" + switches
               : switches;
}

} // namespace driveloop
