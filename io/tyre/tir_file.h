#pragma once

#include "io/text/text_file.h"
#include "rt_core/tyre/magic_coefficients.h"

#include <optional>
#include <string>
#include <vector>

namespace driveloop {

inline constexpr std::size_t tir_size_limit = mebibyte;

/// A stiffness in N/m at the nominal load and pressure, and its relative growth with relative overpressure.
struct TirStiffness {
    std::optional<double> nominal;
    double by_pressure = 0;

    [[nodiscard]] std::optional<double> at(double overpressure) const {
        return nominal ? std::optional(*nominal * (1 + by_pressure * overpressure)) : std::nullopt;
    }
};

/// A Magic Formula tyre property file, in SI.
struct TirFile {
    std::string kind; ///< such as "MF-Tyre 6.1"
    MagicCoefficients coefficients;
    std::optional<double> width;            ///< m
    std::optional<double> inertia;          ///< kg·m² about the spin axis
    std::optional<double> vertical_damping; ///< N·s/m
    TirStiffness longitudinal;
    TirStiffness lateral;
    TirStiffness vertical;
    std::vector<std::string> notes; ///< what the file lacks, and what was made of that
};

/// By the name's ending, or else by the keys in the text.
bool is_tir(const TextFile& file);
/// Throws BadInput with all of the file's problems.
TirFile read_tir(const TextFile& file);

} // namespace driveloop
