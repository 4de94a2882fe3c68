#pragma once

// Shared by the few source files that include FlatBuffers. No other header may include this one.

#include "io/schemas/signal_generated.h"
#include "rt_core/signals/signal_table.h"

#include <bit>
#include <cstring>
#include <span>
#include <vector>

namespace driveloop {

static_assert(std::endian::native == std::endian::little, "stored numbers are copied as they are");

/// The verifier does not promise that a vector's elements are aligned, so they are copied as bytes.
template <typename T>
std::vector<T> to_vector(const flatbuffers::Vector<T>& stored) {
    std::vector<T> values(stored.size());
    if (!values.empty()) {
        std::memcpy(values.data(), stored.Data(), values.size() * sizeof(T));
    }
    return values;
}

/// Many entries can point at one string, so a small buffer could otherwise unpack into a huge one.
class TextBudget {
public:
    explicit TextBudget(std::size_t buffer_size) : left_(16 * buffer_size) {}

    /// The text, or nothing once the budget is spent.
    std::string take(const flatbuffers::String* text) {
        exceeded_ = exceeded_ || text->size() > left_;
        left_ -= exceeded_ ? 0 : text->size();
        return exceeded_ ? std::string() : text->str();
    }
    [[nodiscard]] bool exceeded() const noexcept { return exceeded_; }

private:
    std::size_t left_;
    bool exceeded_ = false;
};

inline flatbuffers::Offset<schema::Signal> pack_signal(flatbuffers::FlatBufferBuilder& builder,
                                                       const SignalInfo& signal) {
    return schema::CreateSignalDirect(builder, signal.name.c_str(), signal.unit.c_str(),
                                      signal.meaning.c_str(), signal.input, signal.whole, signal.low,
                                      signal.high, signal.max_rate);
}

inline SignalInfo unpack_signal(const schema::Signal& signal, TextBudget& budget) {
    return {.name = budget.take(signal.name()),
            .unit = budget.take(signal.unit()),
            .meaning = budget.take(signal.meaning()),
            .whole = signal.whole(),
            .low = signal.low(),
            .high = signal.high(),
            .max_rate = signal.max_rate(),
            .input = signal.input()};
}

inline std::vector<std::uint8_t> finished_bytes(const flatbuffers::FlatBufferBuilder& builder) {
    const std::span bytes(builder.GetBufferPointer(), builder.GetSize());
    return {bytes.begin(), bytes.end()};
}

} // namespace driveloop
