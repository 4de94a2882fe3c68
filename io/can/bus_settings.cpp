#include "io/can/bus_settings.h"

#include "io/can/tie.h"
#include "io/j1939/identifier.h"

#include <algorithm>

namespace driveloop {

bool ReceivedMessage::matches(std::uint32_t id, bool extended) const noexcept {
    if (!message.j1939) {
        return id == message.id && extended == message.extended;
    }
    const J1939Id parts = J1939Id::of(id);
    return extended && parts.group == J1939Id::of(message.id).group &&
           parts.source == source.value_or(parts.source);
}

std::vector<SignalInfo> BusSettings::signals() const {
    constexpr double most_counted = 2e9;
    std::vector<SignalInfo> all{
        {prefix() + "load", "1", "share of the last 100 ms in which the bus was busy"}};
    const auto count = [&](const std::string& key, const std::string& meaning) {
        all.push_back({prefix() + key, "1", meaning, true, 0, most_counted});
    };
    count("sent", "frames that the bench has sent");
    count("received", "frames that the bench has received");
    count("lost", "frames that found no room on their way, or that a counter shows to be missing");
    count("rejected", "frames refused for their checksum, counter or length");
    count("saturated", "values that were out of range, and were held at the limit");
    count("silent", "received messages that are past their time-out now");
    if (j1939) {
        count("dm1.codes", "trouble codes that other nodes report as active");
        count("dm1.spn", "the first such code's parameter number");
        count("dm1.fmi", "the first such code's failure mode");
        count("dm1.amber", "1 while another node asks for the amber lamp");
        count("dm1.red", "1 while another node asks for the red lamp");
    }
    for (const ReceivedMessage& each : received) {
        const std::string stem = prefix() + each.message.name + '.';
        all.push_back({stem + "age", "s", "time since the message was last accepted"});
        for (const std::size_t index : each.watched) {
            const CanSignal& signal = each.message.signals[index];
            all.push_back({stem + signal.name, si_unit_for(signal.unit), "as last received"});
        }
    }
    return all;
}

bool BusSettings::has_answers() const noexcept {
    return std::ranges::any_of(received,
                               [](const ReceivedMessage& each) { return each.answers.has_value(); });
}

} // namespace driveloop
