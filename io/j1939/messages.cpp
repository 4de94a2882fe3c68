#include "io/j1939/messages.h"

#include "io/can/signal_codec.h"
#include "io/j1939/identifier.h"

#include <algorithm>
#include <array>

namespace driveloop {
namespace {

struct Scaling {
    unsigned bits;
    double scale = 1;
    double offset = 0;
    std::string_view unit;
    bool all_values = false; ///< a mode or a counter, which has no "not available"
};

constexpr Scaling state{2};
constexpr Scaling mode{.bits = 2, .all_values = true};
constexpr Scaling nibble{4};
constexpr Scaling count{.bits = 4, .all_values = true};
constexpr Scaling byte{8};
constexpr Scaling travel{8, 0.4, 0, "%"};
constexpr Scaling torque{8, 1, -125, "%"};
constexpr Scaling torque_fraction{4, 0.125, 0, "%"};
constexpr Scaling gear{8, 1, -125};
constexpr Scaling shaft{16, 0.125, 0, "rpm"};
constexpr Scaling speed{16, 1.0 / 256, 0, "km/h"};
constexpr Scaling relative_speed{8, 1.0 / 16, -7.8125, "km/h"};
constexpr Scaling acceleration{16, 1.0 / 2048, -15.687, "m/s2"};

struct Group {
    std::string_view name;
    std::uint32_t id;
    double period; ///< s
    std::size_t size = 8;
};

constexpr auto groups = std::to_array<Group>({
    {"TSC1", 0x0C0000FE, 0.01},
    {"TC1", 0x0C0103FE, 0.05},
    {"XBR", 0x0C040BFE, 0.02},
    {"ERC1", 0x18F0000F, 0.1},
    {"ERC1_DR", 0x18F00010, 0.1},
    {"EBC1", 0x18F0010B, 0.1},
    {"ETC1", 0x0CF00203, 0.01},
    {"EEC2", 0x0CF00300, 0.05},
    {"EEC1", 0x0CF00400, 0.01},
    {"ETC2", 0x18F00503, 0.1},
    {"VDC2", 0x18F0090B, 0.01},
    {"VDC1", 0x18FE4F0B, 0.1},
    {"HRW", 0x08FE6E0B, 0.02},
    {"EBC2", 0x18FEBF0B, 0.1},
    {"CCVS", 0x18FEF100, 0.1},
    {"EC1", 0x18FEE300, 5, 39},
    {"DM1", 0x18FECAFE, 1},
});

struct Parameter {
    std::uint32_t group;
    unsigned start;
    unsigned spn;
    std::string_view name;
    Scaling scaling;
};

/// Those of one group are together.
constexpr auto parameters = std::to_array<Parameter>({
    {pgn::tsc1, 0, 695, "ControlMode", mode},
    {pgn::tsc1, 2, 696, "SpeedControlCondition", mode},
    {pgn::tsc1, 4, 897, "Priority", mode},
    {pgn::tsc1, 8, 898, "Speed", shaft},
    {pgn::tsc1, 24, 518, "Torque", torque},
    {pgn::tsc1, 32, 3349, "SendRate", {.bits = 3, .all_values = true}},
    {pgn::tsc1, 35, 3350, "Purpose", {.bits = 5, .all_values = true}},
    {pgn::tsc1, 40, 4191, "TorqueFraction", torque_fraction},
    {pgn::tsc1, 56, 4206, "Counter", nibble},
    {pgn::tsc1, 60, 4207, "Checksum", nibble},
    {pgn::tc1, 0, 681, "InhibitShift", state},
    {pgn::tc1, 2, 682, "DisableLockUp", state},
    {pgn::tc1, 4, 683, "DisengageDriveline", state},
    {pgn::tc1, 8, 684, "ClutchSlip", travel},
    {pgn::tc1, 16, 525, "Gear", gear},
    {pgn::tc1, 24, 685, "ReleaseFrontAxle1Lock", state},
    {pgn::tc1, 26, 686, "ReleaseFrontAxle2Lock", state},
    {pgn::tc1, 28, 687, "ReleaseRearAxle1Lock", state},
    {pgn::tc1, 30, 688, "ReleaseRearAxle2Lock", state},
    {pgn::tc1, 32, 689, "ReleaseCentralLock", state},
    {pgn::tc1, 34, 690, "ReleaseCentralFrontLock", state},
    {pgn::tc1, 36, 691, "ReleaseCentralRearLock", state},
    {pgn::xbr, 0, 2920, "Acceleration", acceleration},
    {pgn::xbr, 16, 2914, "EnduranceBrakes", mode},
    {pgn::xbr, 18, 2915, "Priority", mode},
    {pgn::xbr, 20, 2916, "ControlMode", mode},
    {pgn::xbr, 24, 4099, "Urgency", travel},
    {pgn::xbr, 56, 3189, "Counter", count},
    {pgn::xbr, 60, 3188, "Checksum", count},
    {pgn::erc1, 0, 900, "TorqueMode", nibble},
    {pgn::erc1, 4, 571, "BrakeAssistEnabled", state},
    {pgn::erc1, 6, 572, "ShiftAssistEnabled", state},
    {pgn::erc1, 8, 520, "ActualTorque", torque},
    {pgn::erc1, 16, 1085, "IntendedTorque", torque},
    {pgn::erc1, 26, 1667, "BrakeLightRequest", state},
    {pgn::erc1, 32, 1480, "ControllingDevice", byte},
    {pgn::erc1, 40, 1715, "DriversDemand", torque},
    {pgn::erc1, 48, 1716, "Lever", travel},
    {pgn::erc1, 56, 1717, "AvailableTorque", torque},
    {pgn::ebc1, 0, 561, "AsrEngineActive", state},
    {pgn::ebc1, 2, 562, "AsrBrakeActive", state},
    {pgn::ebc1, 4, 563, "AbsActive", state},
    {pgn::ebc1, 6, 1121, "BrakeSwitch", state},
    {pgn::ebc1, 8, 521, "BrakePedal", travel},
    {pgn::ebc1, 16, 575, "AbsOffRoad", state},
    {pgn::ebc1, 18, 576, "AsrOffRoad", state},
    {pgn::ebc1, 20, 577, "HillHolder", state},
    {pgn::ebc1, 22, 1238, "TractionOverride", state},
    {pgn::ebc1, 32, 973, "RetarderSelection", travel},
    {pgn::ebc1, 40, 1243, "AbsOperational", state},
    {pgn::ebc1, 42, 1439, "RedLamp", state},
    {pgn::ebc1, 44, 1438, "AmberLamp", state},
    {pgn::ebc1, 46, 1793, "AsrLamp", state},
    {pgn::ebc1, 48, 1481, "ControllingDevice", byte},
    {pgn::ebc1, 60, 1836, "TrailerAbsStatus", state},
    {pgn::ebc1, 62, 1792, "TrailerAbsLamp", state},
    {pgn::etc1, 0, 560, "DrivelineEngaged", state},
    {pgn::etc1, 2, 573, "LockUp", state},
    {pgn::etc1, 4, 574, "Shifting", state},
    {pgn::etc1, 8, 191, "OutputShaftSpeed", shaft},
    {pgn::etc1, 24, 522, "ClutchSlip", travel},
    {pgn::etc1, 32, 606, "OverspeedEnable", state},
    {pgn::etc1, 34, 607, "ProgressiveShiftDisable", state},
    {pgn::etc1, 40, 161, "InputShaftSpeed", shaft},
    {pgn::etc1, 56, 1482, "ControllingDevice", byte},
    {pgn::eec2, 0, 558, "IdleSwitch", state},
    {pgn::eec2, 2, 559, "Kickdown", state},
    {pgn::eec2, 4, 1437, "SpeedLimitStatus", state},
    {pgn::eec2, 8, 91, "Accelerator", travel},
    {pgn::eec2, 16, 92, "Load", {8, 1, 0, "%"}},
    {pgn::eec2, 24, 974, "RemoteAccelerator", travel},
    {pgn::eec2, 32, 29, "SecondAccelerator", travel},
    {pgn::eec2, 48, 3357, "AvailableTorque", travel},
    {pgn::eec1, 0, 899, "TorqueMode", nibble},
    {pgn::eec1, 4, 4154, "TorqueFraction", torque_fraction},
    {pgn::eec1, 8, 512, "DriversDemand", torque},
    {pgn::eec1, 16, 513, "ActualTorque", torque},
    {pgn::eec1, 24, 190, "EngineSpeed", shaft},
    {pgn::eec1, 40, 1483, "ControllingDevice", byte},
    {pgn::eec1, 48, 1675, "StarterMode", nibble},
    {pgn::eec1, 56, 2432, "DemandTorque", torque},
    {pgn::etc2, 0, 524, "SelectedGear", gear},
    {pgn::etc2, 8, 526, "GearRatio", {16, 0.001}},
    {pgn::etc2, 24, 523, "CurrentGear", gear},
    {pgn::etc2, 32, 162, "RequestedRange", {16}},
    {pgn::etc2, 48, 163, "CurrentRange", {16}},
    {pgn::vdc2, 0, 1807, "SteeringWheelAngle", {16, 1.0 / 1024, -31.374, "rad"}},
    {pgn::vdc2, 16, 1811, "SteeringWheelTurns", {6, 1, -32}},
    {pgn::vdc2, 22, 1812, "AbsoluteSensor", state},
    {pgn::vdc2, 24, 1808, "YawRate", {16, 1.0 / 8192, -3.92, "rad/s"}},
    {pgn::vdc2, 40, 1809, "LateralAcceleration", acceleration},
    {pgn::vdc2, 56, 1810, "LongitudinalAcceleration", {8, 0.1, -12.5, "m/s2"}},
    {pgn::vdc1, 0, 1813, "Lamp", state},
    {pgn::vdc1, 2, 1814, "Operational", state},
    {pgn::vdc1, 4, 1815, "BrakeLightRequest", state},
    {pgn::vdc1, 8, 1816, "RolloverEngineActive", state},
    {pgn::vdc1, 10, 1818, "RolloverBrakeActive", state},
    {pgn::vdc1, 12, 1817, "YawEngineActive", state},
    {pgn::vdc1, 14, 1819, "YawBrakeActive", state},
    {pgn::hrw, 0, 1592, "FrontLeft", speed},
    {pgn::hrw, 16, 1593, "FrontRight", speed},
    {pgn::hrw, 32, 1594, "RearLeft", speed},
    {pgn::hrw, 48, 1595, "RearRight", speed},
    {pgn::ebc2, 0, 904, "FrontAxleSpeed", speed},
    {pgn::ebc2, 16, 905, "FrontLeft", relative_speed},
    {pgn::ebc2, 24, 906, "FrontRight", relative_speed},
    {pgn::ebc2, 32, 907, "Rear1Left", relative_speed},
    {pgn::ebc2, 40, 908, "Rear1Right", relative_speed},
    {pgn::ebc2, 48, 909, "Rear2Left", relative_speed},
    {pgn::ebc2, 56, 910, "Rear2Right", relative_speed},
    {pgn::ccvs, 2, 70, "ParkingBrake", state},
    {pgn::ccvs, 8, 84, "WheelBasedVehicleSpeed", speed},
    {pgn::ccvs, 24, 595, "CruiseActive", state},
    {pgn::ccvs, 26, 596, "CruiseEnabled", state},
    {pgn::ccvs, 28, 597, "BrakeSwitch", state},
    {pgn::ccvs, 30, 598, "ClutchSwitch", state},
    {pgn::ccvs, 32, 599, "CruiseSet", state},
    {pgn::ccvs, 34, 600, "CruiseCoast", state},
    {pgn::ccvs, 36, 601, "CruiseResume", state},
    {pgn::ccvs, 38, 602, "CruiseAccelerate", state},
    {pgn::ccvs, 40, 86, "CruiseSetSpeed", {8, 1, 0, "km/h"}},
    {pgn::ccvs, 48, 976, "PtoState", {5}},
    {pgn::ccvs, 53, 527, "CruiseState", {3}},
    {pgn::ec1, 152, 544, "ReferenceTorque", {16, 1, 0, "Nm"}},
    {pgn::dm1, 0, 987, "ProtectLamp", state},
    {pgn::dm1, 2, 624, "AmberLamp", state},
    {pgn::dm1, 4, 623, "RedLamp", state},
    {pgn::dm1, 6, 1213, "MalfunctionLamp", state},
});

CanSignal signal_of(const Parameter& parameter) {
    const Scaling& scaling = parameter.scaling;
    return {.name = std::string(parameter.name),
            .field = {parameter.start, scaling.bits},
            .scale = scaling.scale,
            .offset = scaling.offset,
            .unit = std::string(scaling.unit),
            .j1939 = !scaling.all_values,
            .attributes = {{"SPN", std::to_string(parameter.spn)}}};
}

CanDatabase make_database() {
    CanDatabase database;
    for (const Group& group : groups) {
        CanMessage& message = database.messages.emplace_back(CanMessage{.name = std::string(group.name),
                                                                        .id = group.id,
                                                                        .extended = true,
                                                                        .j1939 = true,
                                                                        .size = group.size,
                                                                        .period = group.period});
        for (const Parameter& parameter : parameters) {
            if (parameter.group == J1939Id::of(group.id).group) {
                message.signals.push_back(signal_of(parameter));
            }
        }
    }
    return database;
}

// The number's top three bits share a byte with the failure mode.
constexpr BitField spn_low{0, 16};
constexpr BitField failure_mode{16, 5};
constexpr BitField spn_high{21, 3};
constexpr BitField occurrence_count{24, 7};

} // namespace

const CanDatabase& j1939_database() {
    static const CanDatabase database = make_database();
    return database;
}

const CanMessage& j1939_message(std::uint32_t group) noexcept {
    return *std::ranges::find(j1939_database().messages, group,
                              [](const CanMessage& message) { return J1939Id::of(message.id).group; });
}

std::size_t place_of_spn(std::uint32_t group, unsigned spn) noexcept {
    const auto* first = std::ranges::find(parameters, group, &Parameter::group);
    return static_cast<std::size_t>(std::ranges::find(first, parameters.end(), spn, &Parameter::spn) - first);
}

TroubleCode TroubleCode::read(std::span<const std::uint8_t> four) noexcept {
    return {static_cast<std::uint32_t>(read_bits(four, spn_low) | read_bits(four, spn_high) << 16U),
            static_cast<unsigned>(read_bits(four, failure_mode)),
            static_cast<unsigned>(read_bits(four, occurrence_count))};
}

void TroubleCode::write(std::span<std::uint8_t> four) const noexcept {
    write_bits(four, {0, 32}, 0);
    write_bits(four, spn_low, spn);
    write_bits(four, spn_high, spn >> 16U);
    write_bits(four, failure_mode, fmi);
    write_bits(four, occurrence_count, occurrences);
}

} // namespace driveloop
