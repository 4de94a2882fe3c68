#pragma once

#include "tools/view/draw/mesh.h"
#include "tools/view/world/landscape.h"

#include <list>

namespace driveloop {

/// Where a wheel or a track meets the ground at one moment.
struct Footfall {
    Vec3 place;         ///< m, world frame, under the hub
    double width = 0;   ///< m
    double sinkage = 0; ///< m
    double sliding = 0; ///< 0 rolling, to 1
    bool loaded = false;
};

/// How far a run has got. After a rewind the time may go on, but the distance goes back.
struct Progress {
    double time = 0;     ///< s
    double distance = 0; ///< m that the driven vehicle has travelled
};

/// Ruts and skid marks. The oldest are forgotten once there are some 20 km of them.
class Trails {
public:
    static constexpr std::size_t most_pieces = 1500;

    /// The landscape must outlive it.
    explicit Trails(const Landscape& landscape) : landscape_(&landscape) {}

    /// The footfalls are of the same wheels in each call. What was laid after `now` is taken up again.
    void follow(const Progress& now, std::span<const Footfall> footfalls);
    void show(Items& items);

    /// m, of all that there are.
    [[nodiscard]] double length() const;

private:
    struct Stamp {
        Progress when;
        Footfall footfall; ///< its place is on the undisturbed ground
        Vec3 normal;
        Finish ground;
        double along = 0; ///< m from the trail's beginning
    };
    struct Piece {
        std::vector<Stamp> stamps;
        std::optional<Mesh> mesh; ///< empty after a change
    };

    void take_up(const Progress& now);
    void extend(Piece*& piece, const Progress& now, const Footfall& footfall);
    static Mesh mesh_of(const std::vector<Stamp>& stamps);

    const Landscape* landscape_;
    std::list<Piece> pieces_;
    std::vector<Piece*> open_; ///< by wheel; null for one that leaves no mark at present
    Progress last_;
};

} // namespace driveloop
