#pragma once

#include "config/reader/scenario/formulas.h"
#include "config/reader/scenario/path_reader.h"
#include "rt_core/scenario/scenario_settings.h"

namespace driveloop {

struct Model;

/// Reads the whole of [lesson], every script included, into `scenario`, whose steps become those of the
/// script that `lesson.drive` names. `model` is null after a problem.
void read_lesson(const Section& root, const Model* model, const NamedPaths& paths, Formulas& formulas,
                 ScenarioSettings& scenario);

/// A few lines on what the lesson holds.
std::string summarise(const LessonSettings& lesson);

} // namespace driveloop
