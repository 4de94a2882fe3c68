#include "tools/cli/command.h"
#include "tools/fmu/fmu_pack.h"

#include <iostream>

namespace driveloop {

void declare_fmu(const Command& program) {
    const auto request = std::make_shared<FmuRequest>();
    const Command command =
        program.subcommand("fmu", "Pack a vehicle and its ground as an FMI 2.0 co-simulation unit");
    command.option("FILE", request->path, "The .fmu file to write");
    command.require("FILE");
    command.option("--vehicle", request->setup.vehicle, "The vehicle to pack (default: car)");
    command.option("--ground", request->setup.ground, "Its ground, or a terrain file (default: flat)");
    command.option("--set", request->setup.overrides, "KEY=VALUE: override any setting; may be repeated");
    command.option("--signals", request->signals,
                   "The inputs and outputs, as driver.*,body.speed (default: all)");
    command.footer("Example:\n  driveloop fmu truck.fmu --vehicle truck --ground proving_ground");
    command.action([request] {
        const std::string summary = pack_fmu(*request);
        std::cout << "Wrote " << request->path << ": " << summary << '\n';
        return ExitStatus::done;
    });
}

} // namespace driveloop
