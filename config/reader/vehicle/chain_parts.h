#pragma once

#include "config/reader/vehicle/parts.h"

// The readers of what joins a vehicle's units, and of what they carry.
namespace driveloop {

struct Hitch {
    JointType type = JointType::ball;
    Vec3 place; ///< m, in its unit's vehicle frame
};

std::optional<Hitch> read_hitch(const Section& unit);
/// `pair` names the two units for a message, and `mass` is the kg of both.
JointSettings read_joint(const Section& unit, const std::string& pair, const Hitch& hitch, double mass);
JointSettings read_anchor(const Section& anchor, double mass);
LegSettings read_legs(const Section& legs, const JointSettings& joint, double mass);

Mat3 read_inertia(const Section& body);
std::vector<Payload> read_payloads(const Section& unit);
std::vector<TankSettings> read_tanks(const Section& unit);

/// Refuses a chain that could not stand on level ground.
void check_stance(const ChainSettings& chain, const std::vector<Section>& units,
                  const std::vector<Section>& axles);

} // namespace driveloop
