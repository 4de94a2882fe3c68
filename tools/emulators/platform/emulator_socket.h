#pragma once

#include "drivers/can/descriptor.h"
#include "drivers/link/link_settings.h"
#include "tools/emulators/platform/emulated_base.h"

namespace driveloop {

/// Where a host plugs into an emulated base: a UDP port on loopback, or a pseudo-terminal.
class EmulatorSocket {
public:
    /// `link` is the rig's. `name` is the path of a symbolic link to make to a pseudo-terminal, or empty.
    /// Throws BadInput.
    EmulatorSocket(const LinkSettings& link, std::string name);
    EmulatorSocket(const EmulatorSocket&) = delete;
    EmulatorSocket& operator=(const EmulatorSocket&) = delete;
    EmulatorSocket(EmulatorSocket&&) = delete;
    EmulatorSocket& operator=(EmulatorSocket&&) = delete;
    ~EmulatorSocket() { unplug(); }

    [[nodiscard]] std::string place() const;
    /// The flags that point the rig here; empty if it points here already.
    [[nodiscard]] std::string flags_for(const LinkSettings& link) const;

    /// Waits up to `time` s for something to come, and gives all that has.
    BasePackets receive(double time);
    /// To whoever sent last.
    void send(const BasePackets& packets);

    /// A USB serial port vanishes with its cable. These do nothing to UDP.
    void unplug();
    void plug_in();

private:
    std::optional<UdpSocket> socket_;
    std::optional<Endpoint> host_;
    std::string name_;
    std::string terminal_path_;
    Descriptor terminal_;
    Descriptor far_end_; ///< held open, or the terminal would hang up between hosts
};

} // namespace driveloop
