#pragma once

#include "io/packet/packet_layout.h"
#include "rt_core/motion/geometry.h"
#include "rt_core/signals/signal_table.h"

namespace driveloop {

/// All that a home-built base's packets may carry.
struct BasePacketSignals {
    explicit BasePacketSignals(const GeometrySettings& rig);

    /// Whether the layout has every axis that the rig moves in, or every leg.
    [[nodiscard]] bool has_pose(const PacketLayout& layout) const;
    [[nodiscard]] bool has_strokes(const PacketLayout& layout) const;

    SignalTable table;
    SignalId first_axis = 0;
    SignalId first_stroke = 0;
    SignalId state = 0;
    SignalId enable = 0;
    SignalId fault = 0;
    SignalId stop = 0;

private:
    std::array<bool, 6> free_;
    std::size_t legs_;
};

} // namespace driveloop
