#pragma once

#include "config/reader/setup_reader.h"
#include "tools/view/frame_source.h"
#include "tools/view/vehicle/figure.h"
#include "tools/view/world/roadworks.h"
#include "tools/view/world/woods.h"

namespace driveloop {

/// One run's world as it is seen: made from the run's settings, and moved by its signals.
class Stage {
public:
    /// `overrides` are KEY=VALUE. Throws BadInput.
    Stage(const ViewRun& run, const std::vector<std::string>& overrides, const Lettering& lettering);
    Stage(const Stage&) = delete;
    Stage& operator=(const Stage&) = delete;
    ~Stage();

    /// Give it every frame that goes by, shown or not, so that the wheels leave their marks.
    void pass(const ViewFrame& frame);
    /// Poses everything for a picture.
    void move_to(const BetweenFrames& moment);
    /// What may be seen from about an eye. The ground is refined until the deadline. The items last until the
    /// next call of any of these.
    Items items(const Vec3& eye, Deadline deadline, bool forces);

    /// By SignalId. Those that were not sent are 0.
    [[nodiscard]] std::span<const double> signals() const noexcept { return signals_; }
    [[nodiscard]] double signal(std::string_view name) const { return SignalTap(table(), name)(signals_); }
    [[nodiscard]] const SignalTable& table() const noexcept;
    [[nodiscard]] double time() const noexcept { return time_; }
    [[nodiscard]] const SetupSettings& setup() const noexcept { return setup_; }
    /// Null if the run is no lesson.
    [[nodiscard]] const LessonSettings* lesson() const noexcept;
    [[nodiscard]] const WeatherLook& weather() const noexcept { return appearance_.weather; }
    [[nodiscard]] const Landscape& landscape() const noexcept { return landscape_; }
    [[nodiscard]] const Trails& trails() const noexcept { return trails_; }

    /// Of the vehicle that is driven.
    [[nodiscard]] const std::vector<UnitFigure>& units() const noexcept { return vehicles_.front().units; }
    [[nodiscard]] const UnitFigure& seat() const;

private:
    struct Fleet {
        std::vector<UnitFigure> units;
        SignalId first_signal = 0;
    };
    struct Mover {
        Mesh mesh;
        PoseTap pose;
        bool on_ground = false; ///< its signals give no roll or pitch
    };
    struct Source {
        std::optional<SignalId> id;
        bool whole = false;
        bool wraps = false; ///< at ±π
    };

    Stage(const Document& document, const ViewRun& run, const Lettering& lettering);

    void add_vehicle(const VehicleSettings& settings, const std::vector<BodySettings>& bodies,
                     const Model& model, SignalId first_signal);
    void add_objects();
    void add_animations(const Section& root);
    void clear_the_way();
    void unpack(const ViewFrame& frame);
    void pose_vehicles(double elapsed);

    SetupSettings setup_;
    Appearance appearance_;
    std::shared_ptr<const Model> model_;
    Landscape landscape_;
    Terrain terrain_;
    Roadworks roadworks_;
    Woods woods_;
    Trails trails_;
    Plots fixtures_;
    std::vector<Mover> movers_;
    std::vector<Fleet> vehicles_;

    std::vector<Source> sources_; ///< one for each value of a frame
    std::vector<double> signals_;
    double time_ = 0;
};

} // namespace driveloop
