#pragma once

#include "drivers/can/descriptor.h"

#include <sys/types.h>

namespace driveloop {

/// `driveloop view -` as a child process. A graphics driver that hangs or crashes then takes only that with
/// it.
class WindowProcess {
public:
    /// Sets `connection` to our end of the socket that is its standard input. Throws std::system_error.
    explicit WindowProcess(Descriptor& connection);
    WindowProcess(const WindowProcess&) = delete;
    WindowProcess& operator=(const WindowProcess&) = delete;
    WindowProcess(WindowProcess&&) = delete;
    WindowProcess& operator=(WindowProcess&&) = delete;
    /// Close the connection first, which asks it to end. If it does not do so promptly, it is killed.
    ~WindowProcess();

private:
    pid_t id_ = 0;
};

/// Whether the environment names a display.
bool has_display();

} // namespace driveloop
