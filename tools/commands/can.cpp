#include "io/can/candump.h"
#include "io/can/dbc_file.h"
#include "io/j1939/messages.h"
#include "io/text/strings.h"
#include "tools/can/log_decoding.h"
#include "tools/can/log_encoding.h"
#include "tools/cli/command.h"
#include "tools/cli/commands.h"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <iostream>

namespace driveloop {
namespace {

constexpr std::string_view built_in = "j1939";

struct Options {
    std::string dbc, file;
    std::string interface;
    DecodeOptions decode;
    bool json = false;
};

CanDatabase load(const std::string& name) {
    constexpr std::size_t most_shown = 5;
    CanDatabase database =
        name == built_in ? j1939_database() : read_dbc(read_text_file(name, dbc_size_limit));
    for (std::size_t i = 0; i < std::min(database.warnings.size(), most_shown); ++i) {
        std::cerr << "warning: " + to_string(database.warnings[i]) + '\n';
    }
    if (database.warnings.size() > most_shown) {
        std::cerr << fmt::format("There are {} more warnings; `driveloop check {}` lists them.\n",
                                 database.warnings.size() - most_shown, name);
    }
    return database;
}

TextFile read_input(const std::string& path) {
    return read_text_file(path == "-" ? "/dev/stdin" : path, candump_size_limit);
}

std::string frame_format(const CanMessage& message) {
    return message.j1939 ? "j1939" : message.fd ? "fd" : "classic";
}

nlohmann::ordered_json to_json(const CanMessage& message) {
    auto signals = nlohmann::ordered_json::array();
    for (const CanSignal& signal : message.signals) {
        signals.push_back({{"name", signal.name},
                           {"start", signal.field.start},
                           {"length", signal.field.length},
                           {"big_endian", signal.field.big_endian},
                           {"scale", signal.scale},
                           {"offset", signal.offset},
                           {"unit", signal.unit},
                           {"attributes", signal.attributes}});
    }
    return {{"name", message.name},
            {"id", message.id},
            {"extended", message.extended},
            {"format", frame_format(message)},
            {"size", message.size},
            {"period", message.period},
            {"senders", message.senders},
            {"attributes", message.attributes},
            {"signals", signals}};
}

std::string to_text(const CanMessage& message) {
    std::string text =
        fmt::format("{}  0x{:0{}X}, {}, {} bytes{}\n", message.name, message.id, message.extended ? 8 : 3,
                    frame_format(message), message.size,
                    message.period > 0 ? fmt::format(", every {:g} ms", message.period * 1000) : "");
    for (const CanSignal& signal : message.signals) {
        text += fmt::format("    {:<32} {:>3}|{:<2} {}  x {:g} {:+g} {}\n", signal.name, signal.field.start,
                            signal.field.length, signal.field.big_endian ? "big   " : "little", signal.scale,
                            signal.offset, signal.unit);
    }
    return text;
}

ExitStatus list(const Options& options) {
    const CanDatabase database = load(options.dbc);
    auto messages = nlohmann::ordered_json::array();
    for (const CanMessage& message : database.messages) {
        if (options.json) {
            messages.push_back(to_json(message));
        } else {
            std::cout << to_text(message);
        }
    }
    if (options.json) {
        std::cout << nlohmann::ordered_json{{"kind", "dbc"}, {"version", 1}, {"messages", messages}}.dump(2)
                  << '\n';
    }
    return ExitStatus::done;
}

/// `notes` are for the user, apart from the output.
ExitStatus finish(const std::string& notes) {
    if (!std::cout.flush()) {
        throw BadInput({"standard output"}, "cannot be written", "Check that the disk has room.");
    }
    std::cerr << notes;
    return ExitStatus::done;
}

Command with_dbc(const Command& command, Options& options) {
    command.option("dbc", options.dbc, "A DBC file, or j1939 for the built-in messages");
    command.require("dbc");
    return command;
}

} // namespace

void declare_can(const Command& program) {
    const auto options = std::make_shared<Options>();
    const Command can = program.subcommand("can", "Read and write CAN logs with a DBC file");

    const Command decode = with_dbc(
        can.subcommand("decode", "Turn a candump log into CSV: time,message,signal,value"), *options);
    decode.option("log", options->file, "A log from candump -l; - is standard input");
    decode.require("log");
    decode.option("--interface", options->decode.interface,
                  "Only the frames of this interface, such as can1");
    decode.flag("--names", options->decode.names, "Write a value's name where the DBC file gives it one");
    decode.flag("--valid", options->decode.only_valid, R"(Leave out J1939's "error" and "not available")");
    decode.footer("Example:\n  driveloop can decode car.dbc drive.log > drive.csv");
    decode.action([options] {
        options->decode.built_in = options->dbc == built_in;
        const CanDatabase database = load(options->dbc);
        return finish(decode_log(database, read_input(options->file), options->decode, std::cout));
    });

    const Command encode =
        with_dbc(can.subcommand("encode", "Turn CSV, as decode writes it, into a candump log"), *options);
    encode.option("csv", options->file, "Rows of time,message,signal,value; - is standard input");
    encode.require("csv");
    encode.option("--interface", options->interface, "The interface that the log names (default: can0)");
    encode.action([options] {
        const CanDatabase database = load(options->dbc);
        return finish(encode_log(database, read_input(options->file),
                                 options->interface.empty() ? "can0" : options->interface, std::cout));
    });

    const Command listing =
        with_dbc(can.subcommand("list", "Show the messages and signals of a DBC file"), *options);
    listing.flag("--json", options->json, "Print them as JSON");
    listing.action([options] { return list(*options); });
}

} // namespace driveloop
