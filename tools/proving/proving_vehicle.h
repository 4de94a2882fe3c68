#pragma once

#include "config/reader/document.h"
#include "config/reader/toml/node.h"
#include "rt_core/scenario/path.h"

#include <memory>
#include <string>
#include <vector>

namespace driveloop {

struct DrivelineSettings;
struct ShiftSettings;
struct WorldSettings;

/// A shipped vehicle or a file, with all that it extends merged in. Throws BadInput.
Node load_vehicle_tree(const std::string& name, const Origin& origin, std::vector<std::string>& files);

/// The settings of a run of `vehicle`: a shipped scenario, if one is named, and `overrides` as for --set.
Document setup_of(Node vehicle, const std::string& scenario, const std::vector<std::string>& overrides);

/// What the tests need to know of a vehicle before they drive it. Places are from the first unit's centre of
/// gravity, x forward and y left.
struct VehicleFacts {
    double mass = 0;                 ///< kg, of the whole chain as loaded
    std::vector<double> wheel_loads; ///< N at rest, in the order 1L, 1R, 2L
    std::vector<GroundPose> wheels;  ///< m, of the outer face of each wheel of the first unit
    double front = 0;                ///< m ahead, of the body; of the wheels if it has no shape
    double rear = 0;                 ///< m ahead, so negative
    double width = 0;                ///< m
    double length = 0;               ///< m, of the whole chain at most
    double centre_height = 0;        ///< m
    double wheel_radius = 0;         ///< m, rolling, of the largest
    double final_gearing = 0;        ///< rad/s at the gearbox's output for each m/s, in high range
    double speed_limit = 0;          ///< m/s of a limiter; infinite without one
    double likely_top_speed = 0;     ///< m/s, from gearing, power and the limiter
    double friction = 0;             ///< of the ground
    bool has_body = false;           ///< shapes that can touch the ground
    bool has_abs = false;
    bool steers_by_wheels = false;
};

/// A vehicle that has been read and weighed, on the ground that it is to be proved on. Copies are cheap.
class ProvingVehicle {
public:
    /// `overrides` are as for --set, and may change the ground and the step too. Throws BadInput.
    ProvingVehicle(std::string name, const Node& vehicle, std::vector<std::string> overrides = {});

    [[nodiscard]] const std::string& name() const noexcept { return name_; }
    [[nodiscard]] const VehicleFacts& facts() const noexcept { return facts_; }
    [[nodiscard]] const DrivelineSettings& driveline() const noexcept;
    [[nodiscard]] const ShiftSettings& shifting() const noexcept;
    /// A few lines on what it is.
    [[nodiscard]] std::string summary() const;
    /// The files that its keys name.
    [[nodiscard]] const std::vector<std::string>& files() const noexcept { return files_; }

    [[nodiscard]] int gears() const noexcept;
    /// The road speed in m/s at which `gear` turns the engine at `engine_speed`, with no slip.
    [[nodiscard]] double speed_in_gear(int gear, double engine_speed) const noexcept;
    [[nodiscard]] double governed_speed_in(int gear) const noexcept;

    /// On its level ground, or on that ground changed by `overrides`.
    [[nodiscard]] WorldSettings world(const std::vector<std::string>& overrides = {}) const;
    /// In a shipped scenario, which has its own ground.
    [[nodiscard]] Document in_scenario(const std::string& scenario) const;

private:
    void weigh();

    std::string name_;
    std::shared_ptr<const Node> tree_;
    std::vector<std::string> overrides_;
    std::vector<std::string> files_;
    std::shared_ptr<const WorldSettings> world_;
    VehicleFacts facts_;
};

} // namespace driveloop
