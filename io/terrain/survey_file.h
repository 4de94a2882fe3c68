#pragma once

#include "io/text/text_file.h"
#include "rt_core/terrain/mesh.h"

#include <optional>
#include <string>

namespace driveloop {

inline constexpr std::size_t most_survey_points = 1'000'000;

struct SurveyPoint {
    Vec3 place; ///< m: east, north and up
    int line = 0;
};

struct Survey {
    std::vector<SurveyPoint> points;
    std::string guessed_columns; ///< the order taken, if neither the caller nor a header gave one
};

/// Whether the text has a header that names east, north and height, or rows of three numbers with no header.
bool looks_like_survey(const TextFile& file);

/// `columns` has a letter for each, as in PNEZD: E or X, N or Y, and Z or H; other letters are skipped.
/// Empty, it leaves the order to the file. `unit`, in m, takes the place of any in the header. Throws
/// BadInput.
Survey read_survey(const TextFile& file, const std::string& columns, std::optional<double> unit);

/// The Delaunay triangles. Throws BadInput, under `name`, if the points span no area or disagree on a height.
TriangleMesh triangulate(const std::string& name, std::vector<SurveyPoint> points);

} // namespace driveloop
