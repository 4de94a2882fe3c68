#include "drivers/link/baud_rate.h"

// The kernel's own termios, which cannot share a file with the C library's.
#include <asm/termbits.h>
#include <sys/ioctl.h>

#include <cmath>

namespace driveloop {

bool set_baud_rate(int port, int baud) noexcept {
    termios2 mode{};
    if (ioctl(port, TCGETS2, &mode) != 0) {
        return false;
    }
    mode.c_cflag = (mode.c_cflag & ~tcflag_t{CBAUD | CIBAUD}) | BOTHER;
    mode.c_ispeed = mode.c_ospeed = static_cast<speed_t>(baud);
    return ioctl(port, TCSETS2, &mode) == 0 && ioctl(port, TCGETS2, &mode) == 0 &&
           std::abs((static_cast<double>(mode.c_ospeed) / baud) - 1) <= 0.02;
}

} // namespace driveloop
