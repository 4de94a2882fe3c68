#include "rt_core/track/track_steering.h"

#include "rt_core/math/scalar.h"

// A controlled differential's brake drum turns at ω_inner − ρ ω_outer, so stopping it gives the ratio ρ, and
// what it takes from the inner track goes to the outer. A clutch-and-brake's is the inner sprocket itself.
// A pivot drive holds ω_right − ω_left to a share of the engine's speed, whatever the gearbox does.
namespace driveloop {
namespace {

enum Row : std::uint8_t { brake_row, bias_row, cross_row, row_count };

/// Of the steering's travel: where a steering clutch is fully out, and its brake starts.
constexpr double clutch_travel = 0.1;
/// Of the brake's travel: where a feathered brake may use all its torque.
constexpr double take_up = 0.02;

double held_ratio(const TrackSteeringSettings& steering) {
    return steering.type == TrackSteeringType::controlled_differential ? steering.speed_ratio : 0;
}

} // namespace

// Tracks that slide sideways along their length turn as if their gauge B were about B (1 + L² / 3 B²).
double tightest_curvature(const TrackSettings& tracks) {
    const double ratio = held_ratio(tracks.steering);
    return 2 * (1 - ratio) /
           ((1 + ratio) * (tracks.gauge + square(tracks.contact_length()) / (3 * tracks.gauge)));
}

TrackSteering::TrackSteering(const TrackSteeringSettings& settings, std::size_t wheels, double final_ratio,
                             SignalTable& table)
    : settings_(settings), held_ratio_(held_ratio(settings)), difference_(wheels),
      rim_angle_(table.id("driver.steering")),
      outputs_(table, "steering.",
               {{"track_torque", "N·m",
                 "of the steering brake or pivot drive, as at a sprocket; turning the "
                 "right track ahead of the left positive"}}) {
    for (std::size_t side = 0; side < 2; ++side) {
        drums_[side] = alone_[side] = Weights(wheels);
        drums_[side][side] = 1;
        drums_[side][1 - side] = -held_ratio_;
        alone_[side][side] = final_ratio;
        difference_[side] = side == 0 ? -1 : 1;
    }
}

void TrackSteering::append_rows(std::vector<DriveRow>& rows) const {
    rows.push_back({.wheels = drums_[0]});
    rows.push_back({.wheels = drums_[0]});
    rows.push_back({.wheels = difference_});
}

// A feathered brake holds its drum to a speed, but can only ever slow it, and a row's friction acts both
// ways. So half of the torque is a row that always slides, and the other half takes from that or adds as much
// again.
void TrackSteering::apply_brake(std::size_t inner, double travel, double outer_speed,
                                std::span<DriveRow> own) const noexcept {
    DriveRow& brake = own[brake_row];
    brake.wheels = drums_[inner];
    if (!settings_.feathering) {
        brake.friction.capacity = travel * settings_.torque;
        return;
    }
    constexpr double out_of_reach = 1e9; // rad/s
    brake.friction.capacity = clamp01(travel / take_up) * settings_.torque / 2;
    brake.drift = (1 - travel) * (1 - held_ratio_) * outer_speed;
    const std::int8_t direction = outer_speed < 0 ? -1 : 1;
    own[bias_row] = {.wheels = brake.wheels,
                     .friction = {.capacity = brake.friction.capacity, .sliding = direction},
                     .drift = -direction * out_of_reach};
}

void TrackSteering::update(std::span<const double> signals, std::span<const double> spins,
                           std::span<DriveRow> rows) const noexcept {
    const double demand = limited(signals[rim_angle_] / settings_.lock, 1);
    const std::size_t inner = demand > 0 ? 0 : 1;
    const double travel = std::abs(demand);
    const std::span<DriveRow> own = rows.last(row_count);
    DriveRow& cross = own[cross_row];
    switch (settings_.type) {
    case TrackSteeringType::controlled_differential:
        apply_brake(inner, travel, spins[1 - inner], own);
        break;
    case TrackSteeringType::clutch_and_brake:
        // The outer clutch stays in, so the gearbox is tied to that side, and the inner clutch joins the two.
        if (demand != 0) {
            rows.front().wheels = alone_[1 - inner];
        }
        cross.friction.capacity = clamp01(1 - travel / clutch_travel) * settings_.clutch_torque;
        apply_brake(inner, clamp01((travel - clutch_travel) / (1 - clutch_travel)), spins[1 - inner], own);
        break;
    case TrackSteeringType::pivot:
        cross.shafts[engine_shaft] = -demand * settings_.pivot_gearing;
        cross.friction.capacity = settings_.torque;
        break;
    }
}

void TrackSteering::publish(std::span<const DriveRow> rows, std::span<double> signals) const noexcept {
    const std::span<const DriveRow> own = rows.last(row_count);
    const double braking = own[brake_row].friction.torque + own[bias_row].friction.torque;
    outputs_.write(signals, settings_.type == TrackSteeringType::pivot
                                ? own[cross_row].friction.torque
                                : (own[brake_row].wheels[0] > 0 ? -braking : braking));
}

} // namespace driveloop
