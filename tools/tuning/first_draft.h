#pragma once

#include "tools/proving/proving_vehicle.h"
#include "tools/tuning/spec_sheet.h"
#include "tools/tuning/vehicle_draft.h"

namespace driveloop {

/// The sheet's class of vehicle with all that is known put in, and the rest scaled to suit. Throws BadInput
/// if the known values do not make a vehicle, or a target's test does not apply to it.
VehicleDraft first_draft(const SpecSheet& sheet);

/// A line on a sheet, for `driveloop check`. Throws BadInput.
std::string summarise_spec_sheet(const std::string& name);

/// Puts in the known engine and gears, and proposes shift points if they differ from the class's.
void draft_drivetrain(const SpecSheet& sheet, const ProvingVehicle& model, VehicleDraft& draft);

/// The mark of a value that follows from this key of [known].
ValueMark given_by(const SpecSheet& sheet, const std::string& key);

// Changes that both a known value and a fit can make.

/// Shares `mass` between the payloads as they share theirs now, or adds one.
void load_with(VehicleDraft& draft, double mass, const ValueMark& mark);
void scale_tyre_radius(VehicleDraft& draft, double factor, const ValueMark& mark);
void scale_centre_height(VehicleDraft& draft, double factor, const ValueMark& mark);
void scale_final_drive(VehicleDraft& draft, double factor, const ValueMark& mark);
/// Moves the body's shapes along one axis, from each place in `from` to that in `to`; both rise.
void reshape_body(VehicleDraft& draft, int axis, const std::vector<double>& from,
                  const std::vector<double>& to, const ValueMark& mark);
/// Moves the engine's no-load speed and the gearbox's speeds with a new governed speed, and keeps them above
/// `idle`.
void move_shaft_speeds(VehicleDraft& draft, double factor, double idle, const ValueMark& mark);

/// The gearbox's output speed over the driven wheels'.
double final_drive_ratio(const ProvingVehicle& vehicle);
/// The lowest and highest corners of the body's shapes, as x, y, z; empty if it has none.
std::vector<std::pair<double, double>> body_extent(const VehicleDraft& draft);

} // namespace driveloop
