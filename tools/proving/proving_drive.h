#pragma once

#include "rt_core/control/speed_keeper.h"
#include "rt_core/loop/ticker.h"
#include "rt_core/scenario/path_follower.h"
#include "tools/proving/proving_test.h"
#include "tools/proving/proving_vehicle.h"

#include <functional>
#include <optional>
#include <stdexcept>

namespace driveloop {

/// The simulated state stopped being finite, so the test has no result.
class DriveBrokeDown : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

/// A line of a chart against time: a signal, or all that match a name with `*` for the wheel.
struct TracedSignal {
    std::string signal;
    std::string title;
    std::string unit;
    double scale = 1; ///< from SI to that unit
};

struct DriveStart {
    double speed = 0; ///< m/s
    std::vector<std::pair<std::string, double>> inputs;
    std::vector<std::string> overrides; ///< of the ground
    std::vector<TracedSignal> traces;
};

/// A test driver at the wheel of one simulation. Unless told otherwise the driver keeps straight on and
/// leaves the pedals alone.
class ProvingDrive {
public:
    /// s between two looks at the instruments, or one step if that is longer.
    static constexpr double look_period = 0.005;

    ProvingDrive(const ProvingJob& job, const DriveStart& start);
    /// With a scenario at the wheel.
    ProvingDrive(const ProvingJob& job, Simulation& simulation, Port& driver,
                 const std::vector<TracedSignal>& traces);
    ProvingDrive(const ProvingDrive&) = delete;
    ProvingDrive& operator=(const ProvingDrive&) = delete;
    ProvingDrive(ProvingDrive&&) = delete;
    ProvingDrive& operator=(ProvingDrive&&) = delete;
    ~ProvingDrive() = default;

    /// 0 for a signal that this vehicle does not have; and setting such an input does nothing.
    [[nodiscard]] double operator[](std::string_view signal) const;
    void set(std::string_view input, double value);
    /// One signal of every wheel, in the order 1L, 1R, 2L.
    [[nodiscard]] std::vector<double> wheels(std::string_view signal) const;

    [[nodiscard]] double time() const noexcept { return ticker_.tick().time; }
    [[nodiscard]] double speed() const noexcept { return simulation_->signals()[forward_speed_]; }
    /// The speed in m/s that the driven wheels would give with no slip.
    [[nodiscard]] double wheel_speed() const;
    /// m to the left of the path being followed.
    [[nodiscard]] double path_error() const noexcept { return hands_.error(); }
    [[nodiscard]] const VehicleFacts& facts() const noexcept { return vehicle_->facts(); }

    /// The path is in the world frame, and must outlive its use.
    void follow(const GroundPath& path);
    /// Turns the rim to `angle` at `rate` in rad/s, and holds it.
    void steer(double angle, double rate);
    void hold_speed(double speed);
    /// Holds the driven wheels to a speed, so that they neither spin away nor give up while torque is left.
    void crawl(double speed);
    void release_pedals();

    /// Steps until `done`, which is asked at each look, or for `seconds`. Says whether it was done. Throws
    /// DriveBrokeDown.
    bool run_until(double seconds, const std::function<bool()>& done);
    void run(double seconds, const std::function<void()>& look = nullptr);

    /// Whether most of one side's wheels are in the air, or a unit leans far over.
    [[nodiscard]] bool is_tipping() const;
    /// rad, of the unit that leans most.
    [[nodiscard]] double greatest_roll() const;
    /// The greatest share of the ground's friction that any axle is using.
    [[nodiscard]] double grip_used() const;

    /// One for each traced signal; none if the job keeps no charts.
    [[nodiscard]] std::vector<Chart> charts() const;

private:
    enum class Hands : std::uint8_t { straight, path, angle, off };
    enum class Feet : std::uint8_t { off, speed, crawl };
    struct Trace {
        SignalId signal;
        std::size_t chart;
        std::size_t line;
        double scale;
    };

    ProvingDrive(const ProvingJob& job, std::optional<Simulation> own, Simulation* other);
    void prepare_traces(const std::vector<TracedSignal>& traces);
    void work_controls();
    void work_crawl();
    void record();

    const ProvingVehicle* vehicle_;
    bool traced_;
    std::optional<Simulation> own_;
    Simulation* simulation_;
    Ticker ticker_;
    PathFollower hands_;
    SpeedKeeper foot_;
    GroundPath straight_;
    SignalId forward_speed_, side_speed_, yaw_rate_, output_speed_, low_range_, throttle_, brake_, steering_;
    std::vector<SignalId> rolls_;

    Hands hands_task_ = Hands::straight;
    Feet feet_task_ = Feet::off;
    double rim_angle_ = 0; ///< rad
    double rim_rate_ = 0;  ///< rad/s
    double held_speed_ = 0;
    double crawl_effort_ = 0; ///< throttle, or brake if negative, that has been learnt
    double crawl_gain_ = 0;   ///< throttle for each m/s too slow
    std::vector<Trace> traces_;
    std::vector<Chart> charts_;
    double next_record_ = 0; ///< s
};

TracedSignal speed_trace();
TracedSignal engine_speed_trace();
TracedSignal wheel_load_trace();
TracedSignal yaw_rate_trace();

} // namespace driveloop
