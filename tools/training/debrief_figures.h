#pragma once

#include "tools/plot/chart.h"
#include "tools/training/debrief.h"

// The pictures of a debrief. Deductions are numbered from 1 in each.
namespace driveloop {

// Okabe and Ito's, as in the charts.
inline constexpr std::string_view trainee_colour = "#0072b2";
inline constexpr std::string_view mishap_colour = "#d55e00";
inline constexpr std::string_view rerun_colour = "#009e73";

/// The time of each breach of a rule, in s, with its deduction's number.
std::vector<std::pair<double, std::size_t>> breaches_of(const LessonResult& result);
/// Goals are lettered, so that they are not taken for deductions.
std::string goal_letter(std::size_t goal);
/// A deduction's number in a disc, about a point in pixels.
std::string numbered_mark(double x, double y, std::size_t number);

/// Each is an `<svg>` element. The first is of the whole drive; the second is of one deduction's mishap, with
/// the rerun if there is one.
std::string drive_map(const RecordedLesson& recording, const Debrief& debrief);
std::string mishap_map(const RecordedLesson& recording, const Debrief& debrief, std::size_t deduction,
                       const Rerun* rerun);
std::string drive_timeline(const RecordedLesson& recording, const Debrief& debrief);

std::vector<Chart> drive_charts(const LessonSettings& lesson, const Debrief& debrief);

} // namespace driveloop
