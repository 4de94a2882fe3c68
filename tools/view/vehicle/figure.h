#pragma once

#include "rt_core/world/chassis.h"
#include "tools/view/signal_tap.h"
#include "tools/view/vehicle/cab.h"
#include "tools/view/vehicle/wheel_shapes.h"
#include "tools/view/world/trails.h"

namespace driveloop {

/// Six signals that place a body: PREFIX x, y, z, roll, pitch and yaw.
class PoseTap {
public:
    PoseTap(const SignalTable& table, const std::string& prefix);
    [[nodiscard]] Placement operator()(std::span<const double> signals) const;

private:
    std::array<SignalTap, 6> taps_;
};

/// One unit of a vehicle, with its wheels or tracks, posed by its signals.
class UnitFigure {
public:
    /// `table` and the signals that it is given later are its own vehicle's. The chassis must outlive it.
    UnitFigure(BodyPlan plan, const Chassis& chassis, const SignalTable& table, const std::string& prefix,
               const LegSettings* legs);

    /// `elapsed` is the s for which its wheels have turned.
    void pose(std::span<const double> signals, double elapsed);
    void add_footfalls(std::span<const double> signals, std::vector<Footfall>& footfalls) const;
    /// `own` is for the vehicle that is driven. The items last until the next call.
    void show(std::span<const double> signals, bool own, Items& items);
    /// An arrow for each part of each tyre's force.
    void show_forces(std::span<const double> signals, Items& items) const;

    [[nodiscard]] const BodyPlan& plan() const noexcept { return plan_; }
    /// Its vehicle frame, in the world.
    [[nodiscard]] const Placement& frame() const noexcept { return frame_; }

private:
    /// A tyre, or one wheel of a track.
    struct Wheel {
        SignalTap spin, angle, travel, load, fx, fy, slip, slip_angle, sinkage;
        double radius = 0; ///< m
        double width = 0;
        double gearing = 1; ///< its spin over that signal's
        std::size_t mesh = 0;
        Vec3 rest;         ///< its hub at no travel, vehicle frame
        Placement carrier; ///< at its hub, with y along its spin axis; vehicle frame
        double turned = 0; ///< rad
    };

    Wheel& add_wheel(const SignalTable& table, std::size_t number);
    void add_track_wheels(const SignalTable& table, const TrackSettings& track);
    void place_tyres(std::span<const double> signals);
    void show_suspension(Items& items) const;
    void show_belts(const TrackSettings& track, Items& items);

    BodyPlan plan_;
    const Chassis* chassis_;
    ChassisState laden_; ///< only its centre of gravity is kept up
    PoseTap centre_;
    SignalTap speed_, brake_, gear_, legs_down_;
    std::optional<LegSettings> legs_;
    Placement frame_;
    std::vector<Wheel>
        wheels_; ///< left and right of each axle, or all of the left track and then the right's

    Mesh body_, glazing_, beam_, spring_;
    std::vector<Mesh> wheel_meshes_;
    std::array<Mesh, 2> belts_;
    std::array<Mesh, 3> arrows_;
};

} // namespace driveloop
