#include "tools/can/log_decoding.h"

#include "io/can/candump.h"
#include "io/can/signal_codec.h"
#include "io/j1939/messages.h"
#include "io/j1939/transport.h"
#include "io/text/strings.h"

#include <fmt/core.h>

#include <map>

namespace driveloop {
namespace {

/// Quoted where CSV needs it, and marked where a spreadsheet would take it for a formula.
std::string text_cell(const std::string& text) {
    const std::string safe = text.find_first_of("=+-@\t") == 0 ? '\'' + text : text;
    return safe.find_first_of(",\"\n") == std::string::npos ? safe : '"' + replaced(safe, "\"", "\"\"") + '"';
}

std::string number_cell(const CanSignal& signal, std::uint64_t bits) {
    if (signal.type == RawType::float32 || signal.type == RawType::float64) {
        return fmt::format("{}", decode_signal(signal, bits));
    }
    if (signal.scale == 1 && signal.offset == 0) { // a double would round the longest
        return signal.type == RawType::signed_whole ? std::to_string(raw_value(signal, bits))
                                                    : std::to_string(bits);
    }
    // Fifteen digits hide the rounding of a scale such as 0.01, which matters only to the longest signals.
    const double value = decode_signal(signal, bits);
    return signal.field.length > 40 ? fmt::format("{}", value) : fmt::format("{:.15g}", value);
}

class LogDecoder {
public:
    LogDecoder(const CanDatabase& database, const DecodeOptions& options, std::ostream& out)
        : index_(database), options_(&options), out_(&out) {}

    void take(const CandumpEntry& entry) {
        ++frames_;
        stamp_ = entry.stamp;
        const CanFrame& frame = entry.frame;
        const CanMessage* message = frame.remote ? nullptr : index_.find(frame.id, frame.extended);
        if (message != nullptr) {
            ++decoded_;
            short_ += frame.size < message->size && !message->j1939 ? 1 : 0;
            write(*message, frame.bytes());
        }
        if (frame.extended) {
            PacketReceiver& packets = packets_.try_emplace(entry.interface, PacketTimes{}).first->second;
            packets.advance(entry.time, unsent_);
            const auto whole = packets.hear(frame, entry.time, false, unsent_);
            const CanMessage* long_one = whole ? index_.find(whole->id.whole(), true) : nullptr;
            if (whole && long_one != nullptr) {
                ++joined_;
                write(*long_one, whole->bytes);
            }
        }
    }

    [[nodiscard]] std::string notes() const {
        const auto note = [](std::size_t count, std::string_view what) {
            return count == 0 ? "" : fmt::format("{} {}.\n", count, what);
        };
        return fmt::format("Decoded {} of {} frames.\n", decoded_, frames_) +
               note(joined_, "messages were joined from several packets") +
               note(short_,
                    "frames were shorter than their message, and gave only the signals that they held") +
               note(unavailable_,
                    R"(values are J1939's "error" or "not available"; --valid leaves them out)");
    }

private:
    void row(const CanMessage& message, const std::string& signal, const std::string& value) {
        *out_ << fmt::format("{},{},{},{}\n", stamp_, text_cell(message.name), text_cell(signal), value);
    }

    void write(const CanMessage& message, std::span<const std::uint8_t> bytes) {
        for (const CanSignal& signal : message.signals) {
            if (is_present(message, signal, bytes)) {
                write(message, signal, read_bits(bytes, signal.field));
            }
        }
        if (options_->built_in && J1939Id::of(message.id).group == pgn::dm1) {
            for (std::size_t at = TroubleCode::first_byte; at + TroubleCode::bytes <= bytes.size();
                 at += TroubleCode::bytes) {
                if (const TroubleCode code = TroubleCode::read(bytes.subspan(at)); code.is_real()) {
                    row(message, "SPN", std::to_string(code.spn));
                    row(message, "FMI", std::to_string(code.fmi));
                    row(message, "Occurrences", std::to_string(code.occurrences));
                }
            }
        }
    }

    void write(const CanMessage& message, const CanSignal& signal, std::uint64_t bits) {
        if (!is_available(signal, bits)) {
            if (options_->only_valid || options_->built_in) {
                return;
            }
            ++unavailable_;
        }
        const auto name =
            options_->names ? signal.value_names.find(raw_value(signal, bits)) : signal.value_names.end();
        row(message, signal.name,
            name == signal.value_names.end() ? number_cell(signal, bits) : text_cell(name->second));
    }

    MessageIndex index_;
    const DecodeOptions* options_;
    std::ostream* out_;
    std::map<std::string_view, PacketReceiver> packets_; ///< by interface
    FrameList unsent_{0};
    std::string_view stamp_;
    std::size_t frames_ = 0, decoded_ = 0, joined_ = 0, short_ = 0, unavailable_ = 0;
};

} // namespace

std::string decode_log(const CanDatabase& database, const TextFile& log, const DecodeOptions& options,
                       std::ostream& out) {
    const CandumpSurvey survey = survey_candump(log, options.interface);
    LogDecoder decoder(database, options, out);
    out << "time,message,signal,value\n";
    CandumpReader reader(log);
    while (const auto entry = reader.next()) {
        if (options.interface.empty() || entry->interface == options.interface) {
            decoder.take(*entry);
        }
    }
    std::string notes = decoder.notes();
    if (options.interface.empty() && survey.interfaces.size() > 1) {
        notes += "The log has the interfaces " + joined(survey.interfaces) + "; --interface chooses one.\n";
    }
    notes += reader.error_frames() > 0
                 ? fmt::format("{} error frames were passed over.\n", reader.error_frames())
                 : "";
    return notes + (reader.cut_short() ? "The last line was cut short, and is passed over.\n" : "");
}

} // namespace driveloop
