#include "io/view/view_messages.h"

#include "io/schemas/conversions.h"
#include "io/schemas/view_generated.h"

#include <algorithm>
#include <cmath>

namespace driveloop {
namespace {

namespace wire = schema::view;
using Builder = flatbuffers::FlatBufferBuilder;
using Packed = std::pair<wire::Body, flatbuffers::Offset<void>>;

Packed pack(Builder& builder, const ViewRun& run) {
    const auto title = builder.CreateString(run.title);
    const auto settings = builder.CreateString(run.settings);
    const auto signals = builder.CreateVectorOfStrings(run.signals);
    return {wire::Body::Run,
            wire::CreateRun(builder, run.number, title, settings, signals, run.may_drive).Union()};
}

Packed pack(Builder& builder, const ViewFrame& frame) {
    return {wire::Body::Frame, wire::CreateFrameDirect(builder, frame.time, &frame.values).Union()};
}

Packed pack(Builder& builder, const ViewBanner& banner) {
    return {wire::Body::Banner, wire::CreateBannerDirect(builder, banner.text.c_str()).Union()};
}

Packed pack(Builder& builder, const ViewControls& controls) {
    std::vector<flatbuffers::Offset<flatbuffers::String>> names;
    std::vector<double> values;
    for (const auto& [name, value] : controls.switches) {
        names.push_back(builder.CreateString(name));
        values.push_back(value);
    }
    const auto& [driving, throttle, brake, clutch, turn] = controls.pedals;
    return {wire::Body::Controls, wire::CreateControlsDirect(builder, controls.run, driving, throttle, brake,
                                                             clutch, turn, &names, &values, controls.closed)
                                      .Union()};
}

ViewRun unpack(const wire::Run& stored, TextBudget& budget) {
    ViewRun run{stored.number(), stored.title()->str(), stored.settings()->str(), {}, stored.may_drive()};
    for (const flatbuffers::String* name : *stored.signals()) {
        run.signals.push_back(budget.take(name));
    }
    return run;
}

std::optional<ViewMessage> unpack(const wire::Controls& stored, TextBudget& budget) {
    const std::vector<double> values = to_vector(*stored.values());
    const auto finite = [](double value) { return std::isfinite(value); };
    if (values.size() != stored.names()->size() || !std::ranges::all_of(values, finite) ||
        !finite(stored.throttle() + stored.brake() + stored.clutch() + stored.turn())) {
        return std::nullopt;
    }
    ViewControls controls{
        stored.run(),
        {stored.driving(), stored.throttle(), stored.brake(), stored.clutch(), stored.turn()},
        {},
        stored.closed()};
    for (const flatbuffers::String* name : *stored.names()) {
        controls.switches.emplace_back(budget.take(name), values[controls.switches.size()]);
    }
    return controls;
}

bool ends_with_any(std::string_view name, std::initializer_list<std::string_view> endings) {
    return std::ranges::any_of(endings, [&](std::string_view ending) { return name.ends_with(ending); });
}

} // namespace

std::vector<std::uint8_t> encode_view_message(const ViewMessage& message) {
    Builder builder;
    const auto [kind, body] = std::visit([&](const auto& each) { return pack(builder, each); }, message);
    wire::FinishMessageBuffer(builder, wire::CreateMessage(builder, view_link_version, kind, body));
    return finished_bytes(builder);
}

std::optional<ViewMessage> decode_view_message(std::span<const std::uint8_t> bytes) {
    flatbuffers::Verifier verifier(bytes.data(), bytes.size());
    if (!wire::VerifyMessageBuffer(verifier)) {
        return std::nullopt;
    }
    const wire::Message& message = *wire::GetMessage(bytes.data());
    if (message.version() != view_link_version) {
        return std::nullopt;
    }
    TextBudget budget(bytes.size());
    std::optional<ViewMessage> result;
    if (const wire::Run* run = message.body_as_Run()) {
        result = unpack(*run, budget);
    } else if (const wire::Frame* frame = message.body_as_Frame()) {
        result = ViewFrame{frame->time(), to_vector(*frame->values())};
    } else if (const wire::Banner* banner = message.body_as_Banner()) {
        result = ViewBanner{banner->text()->str()};
    } else if (const wire::Controls* controls = message.body_as_Controls()) {
        result = unpack(*controls, budget);
    }
    return budget.exceeded() ? std::nullopt : result;
}

bool is_viewed(std::string_view signal) {
    if (signal.starts_with("other.") || signal.starts_with("object.")) {
        return ends_with_any(signal, {".x", ".y", ".z", ".roll", ".pitch", ".yaw", ".speed", ".angle",
                                      ".travel", ".sinkage", ".load", ".slip", ".slip_angle", ".down",
                                      ".driver.brake", ".gear"}) ||
               signal.find(".payload.") != std::string_view::npos;
    }
    return !signal.starts_with("outside.") && !signal.starts_with("energy.") &&
           !signal.starts_with("sensor.") && !ends_with_any(signal, {"_ratio", "_offset"});
}

bool is_cab_switch(std::string_view signal) {
    return signal.starts_with("driver.") || signal == "safety.arm" || signal == "platform.engage" ||
           signal == "platform.park";
}

} // namespace driveloop
