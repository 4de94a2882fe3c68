#include "io/udp/datagram.h"

#include "io/schemas/conversions.h"
#include "io/schemas/link_generated.h"

#include <algorithm>
#include <random>

namespace driveloop {
namespace {

using flatbuffers::FlatBufferBuilder;
using flatbuffers::Offset;

Offset<schema::ListRequest> pack(FlatBufferBuilder& builder, const ListRequest& request) {
    return schema::CreateListRequest(builder, request.first);
}

Offset<schema::SignalPage> pack(FlatBufferBuilder& builder, const SignalPage& page) {
    std::vector<Offset<schema::Signal>> signals(page.signals.size());
    std::ranges::transform(page.signals, signals.begin(),
                           [&](const SignalInfo& signal) { return pack_signal(builder, signal); });
    return schema::CreateSignalPageDirect(builder, page.first, page.total, &signals, page.step,
                                          page.ticks_per_input);
}

Offset<schema::Subscribe> pack(FlatBufferBuilder& builder, const Subscribe& request) {
    return schema::CreateSubscribe(builder, builder.CreateVectorOfStrings(request.names), request.rate);
}

Offset<schema::Inputs> pack(FlatBufferBuilder& builder, const Inputs& inputs) {
    const auto names = builder.CreateVectorOfStrings(inputs.names);
    return schema::CreateInputs(builder, names, builder.CreateVector(inputs.values));
}

Offset<schema::Outputs> pack(FlatBufferBuilder& builder, const Outputs& outputs) {
    return schema::CreateOutputsDirect(builder, outputs.tick, outputs.time, outputs.input.run,
                                       outputs.input.sequence, outputs.input.time_ns, outputs.stalled,
                                       outputs.part, outputs.parts, &outputs.signals, &outputs.values);
}

Offset<schema::Goodbye> pack(FlatBufferBuilder& builder, const Goodbye& /*goodbye*/) {
    return schema::CreateGoodbye(builder);
}

Offset<schema::Refusal> pack(FlatBufferBuilder& builder, const Refusal& refusal) {
    return schema::CreateRefusalDirect(builder, refusal.sequence, refusal.reason.c_str(), refusal.temporary);
}

template <typename Table>
void finish(FlatBufferBuilder& builder, const Datagram& datagram, Offset<Table> body) {
    const Stamp& stamp = datagram.stamp;
    schema::FinishDatagramBuffer(
        builder, schema::CreateDatagram(builder, datagram.version, stamp.run, stamp.sequence, stamp.time_ns,
                                        schema::BodyTraits<Table>::enum_value, body.Union()));
}

std::vector<std::string> unpack(const flatbuffers::Vector<Offset<flatbuffers::String>>& stored,
                                TextBudget& budget) {
    std::vector<std::string> names;
    for (const flatbuffers::String* name : stored) {
        names.push_back(budget.take(name));
    }
    return names;
}

SignalPage unpack(const schema::SignalPage& stored, TextBudget& budget) {
    SignalPage page{.first = stored.first(),
                    .total = stored.total(),
                    .step = stored.step(),
                    .ticks_per_input = stored.ticks_per_input()};
    for (const schema::Signal* signal : *stored.signals()) {
        page.signals.push_back(unpack_signal(*signal, budget));
    }
    return page;
}

Outputs unpack(const schema::Outputs& stored) {
    return {.tick = stored.tick(),
            .time = stored.time(),
            .input = {stored.input_run(), stored.input_sequence(), stored.input_time_ns()},
            .stalled = stored.stalled(),
            .part = stored.part(),
            .parts = stored.parts(),
            .signals = to_vector(*stored.signals()),
            .values = to_vector(*stored.values())};
}

std::optional<DatagramBody> unpack_body(const schema::Datagram& stored, TextBudget& budget) {
    if (const auto* request = stored.body_as_ListRequest()) {
        return ListRequest{request->first()};
    }
    if (const auto* page = stored.body_as_SignalPage()) {
        return unpack(*page, budget);
    }
    if (const auto* request = stored.body_as_Subscribe()) {
        return Subscribe{unpack(*request->names(), budget), request->rate()};
    }
    if (const auto* inputs = stored.body_as_Inputs();
        inputs != nullptr && inputs->names()->size() == inputs->values()->size()) {
        return Inputs{unpack(*inputs->names(), budget), to_vector(*inputs->values())};
    }
    if (const auto* outputs = stored.body_as_Outputs();
        outputs != nullptr && outputs->signals()->size() == outputs->values()->size()) {
        return unpack(*outputs);
    }
    if (const auto* refusal = stored.body_as_Refusal()) {
        return Refusal{refusal->sequence(), refusal->reason()->str(), refusal->temporary()};
    }
    return stored.body_as_Goodbye() != nullptr ? std::optional<DatagramBody>(Goodbye{}) : std::nullopt;
}

} // namespace

std::vector<std::uint8_t> encode(const Datagram& datagram) {
    FlatBufferBuilder builder;
    std::visit([&](const auto& body) { finish(builder, datagram, pack(builder, body)); }, datagram.body);
    return finished_bytes(builder);
}

std::optional<Datagram> decode(std::span<const std::uint8_t> bytes) {
    if (bytes.size() < 8 || !schema::DatagramBufferHasIdentifier(bytes.data())) {
        return std::nullopt;
    }
    flatbuffers::Verifier verifier(bytes.data(), bytes.size());
    if (!schema::VerifyDatagramBuffer(verifier)) {
        return std::nullopt;
    }
    const schema::Datagram& stored = *schema::GetDatagram(bytes.data());
    if (stored.version() != link_version) {
        return Datagram{.version = stored.version()};
    }
    TextBudget budget(bytes.size());
    std::optional<DatagramBody> body = unpack_body(stored, budget);
    if (!body || budget.exceeded() || stored.run() == 0 || stored.sequence() == 0) {
        return std::nullopt;
    }
    return Datagram{{stored.run(), stored.sequence(), stored.time_ns()}, std::move(*body)};
}

SignalPage page_of(const SignalTable& table, std::uint32_t first) {
    // The most that FlatBuffers adds to the text: to a page, and to each signal.
    constexpr std::size_t page_overhead = 136;
    constexpr std::size_t signal_overhead = 100;

    SignalPage page{.first = first, .total = static_cast<std::uint32_t>(table.size())};
    std::size_t size = page_overhead;
    for (SignalId id = first; id < table.size(); ++id) {
        const SignalInfo& signal = table[id];
        size += signal_overhead + signal.name.size() + signal.unit.size() + signal.meaning.size();
        if (size > largest_sent_datagram && id > first) {
            break;
        }
        page.signals.push_back(signal);
    }
    return page;
}

std::uint64_t draw_run_identity() {
    std::random_device source;
    return std::uniform_int_distribution<std::uint64_t>(1)(source);
}

} // namespace driveloop
