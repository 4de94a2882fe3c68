#pragma once

#include "drivers/can/can_port.h"
#include "drivers/cockpit/keyboard_cockpit.h"
#include "drivers/cockpit/usb_cockpit.h"
#include "io/files/csv_log.h"
#include "io/recording/recorder.h"
#include "io/udp/udp_link.h"
#include "tools/dashboard/dashboard.h"
#include "tools/dashboard/progress_line.h"
#include "tools/run/drive_log.h"
#include "tools/run/port_report.h"
#include "tools/run/run_plan.h"
#include "tools/run/scripts.h"

#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace driveloop {

class DeviceStreams;
class PlatformPort;

/// Every port that a plan calls for.
class RunPorts {
public:
    /// Throws BadInput. Output files are made last, once all else is known to work and every bus has its
    /// other end. The simulation and the loop's timing must outlive the ports.
    RunPorts(const RunPlan& plan, const Simulation& simulation, const Timing& timing);

    /// In the order of their turns. Files come after cockpits, so a file has the inputs that it names.
    [[nodiscard]] std::vector<Port*> all();

    /// After the last tick: lets go of the hardware, ends the files and gives the terminal back.
    std::vector<PortReport> close();

    [[nodiscard]] const Scripts& scripts() const noexcept { return scripts_; }
    [[nodiscard]] Scripts& scripts() noexcept { return scripts_; }
    /// Null without a recording.
    [[nodiscard]] Recorder* recorder() noexcept { return recorder_ ? &*recorder_ : nullptr; }
    [[nodiscard]] const DriveSummary& drive() const noexcept { return log_.summary(); }
    /// Empty without a link.
    [[nodiscard]] std::string udp_address() const { return udp_ ? udp_->address() : ""; }

private:
    void open_buses(const RunPlan& plan, const Simulation& simulation);
    void open_rig(const RunPlan& plan, const Simulation& simulation);
    [[nodiscard]] PanelText panel_text(const RunPlan& plan) const;

    RunRequest request_;
    Scripts scripts_;
    DriveLog log_;
    std::optional<CanPort> can_;
    std::shared_ptr<DeviceStreams> streams_;
    std::optional<UdpLink> udp_;
    std::optional<UsbCockpit> usb_;
    std::optional<KeyboardCockpit> keyboard_;
    std::shared_ptr<PlatformPort> platform_;
    std::unique_ptr<Port> view_;
    std::optional<Recorder> recorder_;
    std::optional<CsvLog> csv_;
    std::optional<Dashboard> dashboard_;
    std::optional<ProgressLine> progress_;
};

} // namespace driveloop
