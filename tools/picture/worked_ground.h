#pragma once

#include "rt_core/world/simulation.h"
#include "tools/picture/ground_picture.h"

namespace driveloop {

/// A ground with its soil as a run has left it.
class WorkedGround {
public:
    /// Replays a recording. Throws BadInput unless that gives the recorded bits.
    static WorkedGround of_recording(const std::string& path);

    [[nodiscard]] const GroundSettings& settings() const noexcept { return settings_; }
    /// Those that the recording's settings name.
    [[nodiscard]] const std::vector<std::string>& files() const noexcept { return files_; }
    /// With ruts and berms, and coloured by compaction. `z` is as for Ground::at.
    [[nodiscard]] GroundLook look(PlanPoint place, double z) const;
    /// The area around all the soil that was changed, or else that of the whole ground.
    [[nodiscard]] PlanBox area() const;
    /// A line on the deepest rut, the highest berm and the compaction.
    [[nodiscard]] std::string summary() const;

private:
    WorkedGround(GroundSettings settings, Simulation simulation, std::vector<std::string> files)
        : settings_(std::move(settings)), simulation_(std::move(simulation)), files_(std::move(files)) {}

    GroundSettings settings_;
    Simulation simulation_;
    std::vector<std::string> files_;
};

} // namespace driveloop
