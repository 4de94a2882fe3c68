// The short texts of flags, keys and replies. Every parser here is given every input.

#include "config/reader/kind_of_file.h"
#include "drivers/can/descriptor.h"
#include "drivers/cockpit/calibration_guide.h"
#include "drivers/cockpit/device_match.h"
#include "drivers/cockpit/keys.h"
#include "io/can/slcan.h"
#include "io/recording/recording_reader.h"
#include "io/text/base64.h"
#include "io/text/units.h"
#include "io/text/uri.h"
#include "io/tyre/tir_file.h"
#include "io/udp/udp_socket.h"
#include "tests/fuzz/targets/parsers.h"
#include "tools/campaign/campaign_runner.h"
#include "tools/cli/flag_values.h"
#include "tools/commissioning/typed_lines.h"
#include "tools/parallel/parallel_for.h"
#include "tools/training/reruns.h"

#include <sys/mman.h>

namespace driveloop::fuzz {
namespace {

using Text = const std::string&;

void read_quantity(Text text) {
    const auto number = split_number(text);
    const Quantity quantity = quantity_of(number ? number->rest : text).value_or(Quantity::speed);
    const DecimalMark mark = number ? mark_shown_by(number->digits) : DecimalMark::unknown;
    show_quantity(parse_quantity(text, quantity, {"word"}, std::nullopt, mark), quantity);
}

void read_keys(Text text) {
    KeyDecoder keys;
    for (const char byte : text) {
        keys.feed(byte);
    }
}

void read_lines(Text text) {
    const Descriptor file(memfd_create("typed", 0));
    require(pwrite(file.get(), text.data(), text.size(), 0) == std::ssize(text), "the text can be kept");
    for (TypedLines lines(file.get()); !lines.ended();) {
        require(lines.next().value_or("").find('\n') == std::string::npos, "a line ends at its end");
    }
}

constexpr auto parsers = std::to_array<void (*)(Text)>({
    read_quantity,
    read_keys,
    [](Text text) { Endpoint::parse(text); },
    [](Text text) { IpAddress::parse(text); },
    [](Text text) { parse_usb_id(text); },
    [](Text text) { path_of_uri(text); },
    [](Text text) { from_base64(text); },
    [](Text text) { require(from_base64(to_base64(text)) == text, "base 64 reads back the same"); },
    read_lines,
    [](Text text) { require(!slcan_answer(text).reply.empty(), "an adapter answers every command"); },
    [](Text text) { is_toml({"word", text}); },
    [](Text text) { is_tir({"word", text}); },
    [](Text text) { parse_shard(text); },
    [](Text text) { parse_branch(text); },
    [](Text text) { parse_jobs(text); },
    [](Text text) { parse_area(text); },
    [](Text text) { require(parse_window_size(text)[1] >= 90, "a window has a height"); },
    [](Text text) {
        require(parse_choice(text, {"yaw", "heave"}, "--axis") < 2, "a choice is one of the words");
    },
    [](Text text) {
        require(parse_choices(text, {"yaw", "heave"}, "--axes").size() <= 2, "none is chosen twice");
    },
    [](Text text) { parse_rerun(text, {{.name = "retarder"}}); },
    [](Text text) { number_in_reply(text, {"deg", "°"}); },
});

} // namespace

void read_words(const Parts& parts) {
    for (const auto parser : parsers) {
        try {
            parser(parts.front().bytes);
        } catch (const BadInput& error) {
            require(!error.problems().empty(), "a refusal gives its cause");
        }
    }
}

std::vector<Parts> word_seeds() {
    std::vector<Parts> all;
    for (const char* text : {"2100 rpm",
                             "1.234,5 kg·m²",
                             "-6,5e2 N/mm",
                             "20 °C",
                             "5 %",
                             "210 g/kWh",
                             "3 N m s/rad",
                             "O",
                             "# a\nb = 1",
                             "[MDI_HEADER]\nFILE_TYPE = 'tir'",
                             "2/8",
                             "2",
                             "[::1]:28700",
                             "127.0.0.1",
                             "046d:c24f",
                             "w\x1b[A\x1bOP",
                             "file://localhost/a%20b",
                             "-10,-5 m,40,5",
                             "1920x1080",
                             "heave,Yaw",
                             "slower=5km/h",
                             "earlier=1s",
                             "retarder",
                             "900,5deg"}) {
        all.push_back({{"word", text}});
    }
    return all;
}

} // namespace driveloop::fuzz
