#include "io/packet/packet_codec.h"

#include "io/packet/packet_number.h"
#include "io/text/strings.h"
#include "io/text/unit_grammar.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace driveloop {
namespace {

SignalId find_signal(const PacketField& field, const std::string& name, const SignalTable& table,
                     bool input) {
    const auto id = table.find(name);
    if (id && (!input || table[*id].input)) {
        return *id;
    }
    std::vector<std::string> known = table.names();
    std::erase_if(known, [&](const std::string& each) { return input && !table[table.id(each)].input; });
    const auto nearest = nearest_name(name, known);
    throw BadInput(field.origin,
                   id ? name + " is an output, so no packet can set it"
                      : "there is no signal " + in_quotes(name),
                   nearest              ? "Did you mean " + *nearest + "?"
                   : known.size() <= 40 ? "Choose one of: " + joined(known) + "."
                                        : "`driveloop signals` lists them.");
}

Unit find_unit(const PacketField& field, const SignalInfo& signal) {
    if (field.unit.empty()) {
        return {};
    }
    const std::vector<UnitReading> own = unit_readings(signal.unit);
    for (const UnitReading& reading : unit_readings(field.unit)) {
        if (reading.dimension == (own.empty() ? Dimension{} : own.front().dimension)) {
            return reading.unit;
        }
    }
    throw BadInput(field.origin,
                   fmt::format("{} is in {}, which does not convert to {}", signal.name,
                               signal.unit == "1" ? "no unit" : signal.unit, in_quotes(field.unit)),
                   "Give a unit of the same kind, or none and a scale.");
}

double expected_checksum(const PacketField& field, std::span<const std::uint8_t> packet) noexcept {
    return checksum_of(field.checksum, packet.first(field.start).subspan(field.covers_from));
}

/// In SI. It may overflow, though the number is finite.
double value_of(double number, const PacketField& field, const Unit& unit) noexcept {
    return unit.to_si((number - field.offset) / field.scale);
}

bool is_ahead(std::uint64_t count, std::uint64_t last, std::uint64_t values) noexcept {
    const std::uint64_t moved = (count + values - last) % values;
    return moved > 0 && moved <= values / 2;
}

} // namespace

PacketCodec::PacketCodec(PacketLayout layout, const SignalTable& table, PacketDirection direction)
    : layout_(std::move(layout)) {
    Problems problems;
    for (PacketField& field : layout_.fields) {
        Binding& binding = bindings_.emplace_back();
        try {
            for (const std::string& name : field.signals) {
                std::optional<SignalId>& bound = binding.signals.emplace_back();
                if (name.empty()) {
                    continue;
                }
                const SignalId id = find_signal(field, name, table, direction == PacketDirection::received);
                bound = id;
                binding.unit = find_unit(field, table[id]);
                if (std::ranges::count(signals_, id) == 0) {
                    signals_.push_back(id);
                }
            }
        } catch (const BadInput& error) {
            problems.add(error, "the field " + in_quotes(field.name));
        }
        const auto [least, greatest] = number_range(field);
        field.low = std::clamp(field.low, least, greatest);
        field.high = std::clamp(field.high, field.low, greatest);
    }
    problems.throw_if_any();
}

std::size_t PacketCodec::encode(std::span<const double> values, std::uint64_t count,
                                std::span<std::uint8_t> packet) const noexcept {
    std::size_t misfits = 0;
    for (std::size_t index = 0; index < bindings_.size(); ++index) {
        const PacketField& field = layout_.fields[index];
        const auto& [signals, unit] = bindings_[index];
        switch (field.role) {
        case FieldRole::constant:
            std::ranges::copy(field.bytes, &packet[field.start]);
            break;
        case FieldRole::padding:
            std::ranges::fill(packet.subspan(field.start, field.size), 0);
            break;
        case FieldRole::signal: {
            const double value = values[signals.front().value_or(0)];
            const double in_unit = (std::isfinite(value) ? value : 0) * unit.over / unit.times - unit.zero;
            const double scaled = in_unit * field.scale + field.offset;
            const double number = field.type == NumberType::floating ? scaled : std::round(scaled);
            misfits += std::isfinite(value) && number >= field.low && number <= field.high ? 0U : 1U;
            write_number(field, std::clamp(number, field.low, field.high), packet);
            break;
        }
        case FieldRole::bits: {
            std::uint64_t bits = 0;
            for (std::size_t bit = 0; bit < signals.size(); ++bit) {
                const std::optional<SignalId> id = signals[bit];
                bits |= id && std::abs(values[*id]) > 0 ? std::uint64_t{1} << bit : 0;
            }
            write_number(field, static_cast<double>(bits), packet);
            break;
        }
        case FieldRole::counter:
            write_number(field, static_cast<double>(count % field.counter_values), packet);
            break;
        case FieldRole::checksum:
            write_number(field, expected_checksum(field, packet), packet);
            break;
        }
    }
    return misfits;
}

PacketVerdict PacketCodec::check_framing(std::span<const std::uint8_t> packet) const noexcept {
    const auto differs = [&](const PacketField& field) {
        return field.role == FieldRole::constant &&
               !std::ranges::equal(field.bytes, packet.subspan(field.start, field.size));
    };
    const auto damaged = [&](const PacketField& field) {
        return field.role == FieldRole::checksum &&
               read_number(field, packet) != expected_checksum(field, packet);
    };
    if (packet.size() != size() || std::ranges::any_of(layout_.fields, differs)) {
        return PacketVerdict::malformed;
    }
    return std::ranges::any_of(layout_.fields, damaged) ? PacketVerdict::bad_checksum
                                                        : PacketVerdict::accepted;
}

PacketVerdict PacketCodec::check_numbers(std::span<const std::uint8_t> packet) noexcept {
    std::optional<std::uint64_t> count;
    for (std::size_t index = 0; index < bindings_.size(); ++index) {
        const PacketField& field = layout_.fields[index];
        if (field.signals.empty() && field.role != FieldRole::counter) {
            continue;
        }
        const std::optional<double> number = read_number(field, packet);
        if (!number) {
            return PacketVerdict::malformed;
        }
        if (*number < field.low || *number > field.high ||
            !std::isfinite(value_of(*number, field, bindings_[index].unit))) {
            return PacketVerdict::out_of_range;
        }
        if (field.role == FieldRole::counter) {
            count = static_cast<std::uint64_t>(*number);
            if (last_count_ && !is_ahead(*count, *last_count_, field.counter_values)) {
                return PacketVerdict::stale;
            }
        }
    }
    last_count_ = count;
    return PacketVerdict::accepted;
}

PacketVerdict PacketCodec::decode(std::span<const std::uint8_t> packet, std::span<double> values) noexcept {
    PacketVerdict verdict = check_framing(packet);
    verdict = verdict == PacketVerdict::accepted ? check_numbers(packet) : verdict;
    for (std::size_t index = 0; index < bindings_.size() && verdict == PacketVerdict::accepted; ++index) {
        const PacketField& field = layout_.fields[index];
        const auto& [signals, unit] = bindings_[index];
        const double number = signals.empty() ? 0 : read_number(field, packet).value_or(0);
        for (std::size_t bit = 0; bit < signals.size(); ++bit) {
            if (const std::optional<SignalId> id = signals[bit]) {
                values[*id] = field.role == FieldRole::bits
                                  ? static_cast<double>((static_cast<std::uint64_t>(number) >> bit) & 1U)
                                  : value_of(number, field, unit);
            }
        }
    }
    return verdict;
}

PacketFramer::PacketFramer(const PacketCodec& codec) : codec_(&codec), window_(codec.size()) {}

std::span<const std::uint8_t> PacketFramer::feed(std::uint8_t byte) noexcept {
    window_[held_++] = byte;
    if (held_ < window_.size()) {
        return {};
    }
    if (codec_->check_framing(window_) == PacketVerdict::accepted) {
        held_ = 0;
        return window_;
    }
    std::ranges::copy(std::span(window_).subspan(1), window_.begin());
    --held_;
    ++skipped_;
    return {};
}

} // namespace driveloop
