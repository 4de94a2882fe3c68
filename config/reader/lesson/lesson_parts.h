#pragma once

#include "config/reader/scenario/formulas.h"
#include "rt_core/lesson/lesson_settings.h"

// What the readers of a lesson's tables share.
namespace driveloop {

struct Model;

/// Required text that is not blank, on one line.
std::string read_words(const Section& section, const std::string& key);

/// The index of a name among `names`, or their number after a problem. `table` is such as "lesson.goal".
std::size_t find_named(const Section& section, const std::string& key, const std::string& name,
                       const std::vector<std::string>& names, const std::string& table);

/// How a value of this type is shown in `symbol`; in its SI unit if that is empty.
ShownUnit read_shown_unit(const Section& section, const std::string& key, const std::string& symbol,
                          const ValueType& type);

/// Words with figures in braces, which are added to the lesson's. `like` gives their rule and goals.
LessonSentence read_sentence(const Section& section, const std::string& key, const LessonFigure& like,
                             const std::vector<std::string>& goals, const Formulas& formulas,
                             LessonSettings& lesson);

/// Reads the marked areas, and takes the units' outlines from the model.
void read_areas(const Section& root, const Model* model, Formulas& formulas, LessonSettings& lesson);

} // namespace driveloop
