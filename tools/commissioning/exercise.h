#pragma once

#include "rt_core/motion/pose.h"
#include "tools/commissioning/base_rig.h"
#include "tools/commissioning/typed_lines.h"
#include "tools/report/html_page.h"

#include <nlohmann/json.hpp>

namespace driveloop {

/// Where an exercise wants the platform in one step.
struct ExerciseCue {
    Pose pose{};
    std::size_t part = 0; ///< which move or frequency
    bool settled = false; ///< whether the part's transients have had their time
    bool limited = false;
};

struct ExerciseSample {
    double time = 0;      ///< s, counted in steps
    double wall_time = 0; ///< s, which is more if the host was late
    ExerciseCue asked;
    Pose sent{};
    Pose actual{};      ///< as last reported; what was sent, for a base that reports nothing
    bool fresh = false; ///< whether that is new
    bool limited = false;
};

/// What an exercise measured.
struct ExerciseFindings {
    std::string title;
    PageTable table;
    std::vector<std::string> remarks;
    std::vector<Chart> charts;
    nlohmann::ordered_json figures; ///< in SI
};

/// A motion that begins and ends at neutral, and what is to be learnt from it.
class Exercise {
public:
    Exercise() = default;
    Exercise(const Exercise&) = delete;
    Exercise& operator=(const Exercise&) = delete;
    Exercise(Exercise&&) = delete;
    Exercise& operator=(Exercise&&) = delete;
    virtual ~Exercise() = default;

    /// What will move and for how long, as a sentence.
    [[nodiscard]] virtual std::string announce() const = 0;
    /// On the stream's thread, for each step in turn; nothing at the end.
    virtual std::optional<ExerciseCue> cue(double time) noexcept = 0;

    /// These three are on the caller's thread. The first is called often while the exercise runs.
    virtual void listen(TypedLines& /*typed*/) {}
    virtual void take(const ExerciseSample& sample) = 0;
    /// `measured` is false if the samples' actual pose is only the one sent.
    [[nodiscard]] virtual ExerciseFindings findings(bool measured) const = 0;
};

/// The words of `driveloop motion` that shape an exercise. Whatever is empty was not given.
struct ExerciseRequest {
    std::string axis, size, from, to, points;
    std::vector<std::string> targets;
};

/// Each throws BadInput. The rig must outlive the exercise.
std::unique_ptr<Exercise> make_jog(const ExerciseRequest& request, const BaseRig& rig);
std::unique_ptr<Exercise> make_step(const ExerciseRequest& request, const BaseRig& rig);
std::unique_ptr<Exercise> make_delay_test(const ExerciseRequest& request, const BaseRig& rig);
std::unique_ptr<Exercise> make_sweep(const ExerciseRequest& request, const BaseRig& rig);
std::unique_ptr<Exercise> make_response_test(const ExerciseRequest& request, const BaseRig& rig);

} // namespace driveloop
