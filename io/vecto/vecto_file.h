#pragma once

#include "io/text/text_file.h"

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace driveloop {

/// The component files of the European Commission's VECTO tool, with the columns that each gives, in SI.
enum class VectoKind : std::uint8_t {
    full_load,     ///< .vfld: engine speed, full-load torque, motoring torque
    converter,     ///< .vtcc: speed ratio, torque ratio, pump torque at 1000 rpm
    shift_lines,   ///< .vgbs: engine torque, downshift speed, upshift speed
    retarder_drag, ///< .vrlm: retarder speed, torque lost with the lever off
};

/// From the name's ending, in any letter case.
std::optional<VectoKind> vecto_kind(const std::string& path);

/// One vector for each column, sorted so that the first strictly rises. Throws BadInput.
std::vector<std::vector<double>> read_vecto(const TextFile& file, VectoKind kind);

/// A line on what the file holds. Throws BadInput.
std::string summarise_vecto(const TextFile& file, VectoKind kind);

} // namespace driveloop
