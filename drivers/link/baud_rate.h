#pragma once

namespace driveloop {

/// Sets any rate, also one that termios has no name for, such as 250000. Gives false if the port cannot run
/// within 2 % of it.
bool set_baud_rate(int port, int baud) noexcept;

} // namespace driveloop
