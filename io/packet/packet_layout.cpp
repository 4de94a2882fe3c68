#include "io/packet/packet_layout.h"

#include <algorithm>

namespace driveloop {

bool PacketLayout::can_be_framed() const noexcept {
    return std::ranges::any_of(fields, [](const PacketField& field) {
        return field.role == FieldRole::constant || field.role == FieldRole::checksum;
    });
}

bool PacketLayout::carries(std::string_view signal) const noexcept {
    return std::ranges::any_of(
        fields, [&](const PacketField& field) { return std::ranges::count(field.signals, signal) > 0; });
}

} // namespace driveloop
