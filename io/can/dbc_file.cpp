#include "io/can/dbc_file.h"

#include "io/can/dbc_meaning.h"
#include "io/can/dbc_statements.h"
#include "io/j1939/identifier.h"
#include "io/text/strings.h"

#include <fmt/core.h>

#include <algorithm>

namespace driveloop {
namespace {

using Kind = DbcToken::Kind;

constexpr std::size_t most_problems = 20;
constexpr std::size_t most_words_in_name = 8;
constexpr std::size_t most_copied = 64 * mebibyte; // from value tables to the signals that name them
constexpr std::int64_t placeholder_id = 0xC000'0000;

/// "M" marks a multiplexer, "m3" a signal on page 3, and "m3M" both. Gives false for any other word.
bool read_multiplexing(std::string_view word, CanSignal& signal) {
    if (word == "M" || word == "m") {
        signal.is_multiplexer = true;
        return true;
    }
    const bool both = word.ends_with('M');
    const auto page =
        word.starts_with('m') ? dbc_whole(word.substr(1, word.size() - (both ? 2 : 1))) : std::nullopt;
    if (page) {
        signal.is_multiplexer = both;
        signal.selected_by = {{static_cast<std::uint64_t>(*page), static_cast<std::uint64_t>(*page)}};
    }
    return page.has_value();
}

std::vector<std::string> words_before_colon(DbcStatement& statement) {
    std::vector<std::string> words{statement.word("a name")};
    while (statement.next_is(Kind::word) && words.size() <= most_words_in_name) {
        words.push_back(statement.word(""));
    }
    statement.expect(":");
    return words;
}

unsigned count_up_to(std::size_t most, DbcStatement& statement, std::string_view wanted) {
    const auto count = static_cast<std::uint64_t>(statement.whole(wanted));
    if (count > most) {
        throw BadInput(statement.origin(),
                       fmt::format("{} is not possible as {}", static_cast<std::int64_t>(count), wanted),
                       fmt::format("Give 0 to {}.", most));
    }
    return static_cast<unsigned>(count);
}

CanSignal read_signal(DbcStatement& statement) {
    CanSignal signal{.line = statement.origin().line};
    std::vector<std::string> words = words_before_colon(statement);
    if (words.size() > 1 && read_multiplexing(words.back(), signal)) {
        words.pop_back();
    }
    signal.name = joined(words, " ");
    signal.field.start = count_up_to(8 * j1939_longest_message, statement, "the start bit");
    statement.expect("|");
    signal.field.length = count_up_to(8 * j1939_longest_message, statement, "the length in bits");
    statement.expect("@");
    std::string form;
    for (const std::string_view piece : {"0+", "0-", "1+", "1-", "0", "1", "+", "-"}) {
        form += form.size() < 2 && statement.skip(piece) ? piece : "";
    }
    if (form.size() != 2 || form.find_first_of("+-") != 1) {
        statement.refuse("the byte order and sign: 0+, 0-, 1+ or 1-");
    }
    signal.field.big_endian = form[0] == '0';
    signal.type = form[1] == '-' ? RawType::signed_whole : RawType::unsigned_whole;
    statement.expect("(");
    signal.scale = statement.number("the scale");
    statement.expect(",");
    signal.offset = statement.number("the offset");
    statement.expect(")");
    if (statement.skip("[")) {
        signal.low = statement.number("the least value");
        statement.expect("|");
        signal.high = statement.number("the greatest value");
        statement.expect("]");
    }
    signal.unit = statement.next_is(Kind::text) ? statement.text("") : "";
    statement.names();
    return signal;
}

class DbcReader {
public:
    explicit DbcReader(const TextFile& file) : file_(file.name) {
        std::vector<DbcStatement> statements = split_dbc(file);
        // What refers to a message or an attribute may come before it.
        for (const auto pass : {&DbcReader::read_layout, &DbcReader::read_reference}) {
            for (auto statement = statements.begin();
                 statement != statements.end() && problems_.count() < most_problems; ++statement) {
                attempt(pass, *statement);
            }
            problems_.throw_if_any();
        }
        if (database_.messages.empty() && !has_header_) {
            throw BadInput({file_}, "has no message and no header, so it is not a DBC file",
                           "Name a file with lines that begin with BO_ and SG_.");
        }
        if (!has_header_) {
            warn({file_, 1}, "the header, from VERSION to BU_, is missing", "The file is read without it.");
        }
        interpret_dbc(database_, defaults_, file_);
    }

    CanDatabase take() { return std::move(database_); }

private:
    void warn(Origin origin, std::string cause, std::string remedy) {
        database_.warnings.push_back({std::move(origin), std::move(cause), std::move(remedy)});
    }

    void attempt(void (DbcReader::*pass)(DbcStatement&), DbcStatement& statement) {
        const std::string_view keyword = statement.keyword();
        const bool remark =
            keyword.starts_with("BA_") || keyword.starts_with("VAL_") || keyword == "BO_TX_BU_";
        try {
            // The header lists the keywords, each alone on its line.
            if (!statement.done() || keyword == "BO_" || keyword == "SG_") {
                (this->*pass)(statement);
            }
        } catch (const BadInput& error) {
            if (remark) {
                warn(error.problems().front().origin, error.problems().front().cause,
                     "The line is passed over.");
            } else {
                problems_.add(error);
            }
        }
    }

    void read_layout(DbcStatement& statement) {
        const std::string_view keyword = statement.keyword();
        if (keyword == "BO_") {
            read_message(statement);
        } else if (keyword == "SG_" && !database_.messages.empty()) {
            database_.messages.back().signals.push_back(read_signal(statement));
        } else if (keyword == "SG_") {
            throw BadInput(statement.origin(), "this signal comes before any message",
                           "Put it under its BO_ line.");
        } else if (keyword == "BU_") {
            statement.skip(":");
            database_.nodes = statement.names();
        } else if (keyword == "VERSION" || keyword == "NS_") {
            has_header_ = true;
        } else if (keyword == "BA_DEF_") {
            read_definition(statement);
        } else if (keyword == "VAL_TABLE_") {
            const std::string name = statement.word("a name");
            value_tables_[name] = read_value_names(statement);
        } else if ((!keyword.ends_with('_') && keyword != "FILTER") || lower_case(keyword) == keyword) {
            throw BadInput(statement.origin(), in_quotes(keyword) + " is no keyword of a DBC file",
                           "Check that this is the DBC file. Keywords are in capitals, and a line of remarks "
                           "begins with //.");
        }
    }

    void read_message(DbcStatement& statement) {
        // Added first, so that the signals of a message with an error do not each give another.
        CanMessage& message = database_.messages.emplace_back(CanMessage{.line = statement.origin().line});
        const unsigned written = count_up_to(0xFFFF'FFFF, statement, "the identifier");
        message.name = joined(words_before_colon(statement), " ");
        message.size = count_up_to(j1939_longest_message, statement, "the length in bytes");
        message.senders = statement.names();
        message.id = written & greatest_extended_id;
        message.extended = written > greatest_standard_id;
        message.placeholder = written == placeholder_id || message.name == "VECTOR__INDEPENDENT_SIG_MSG";
        if (!message.placeholder && message.extended && written != (message.id | extended_id_flag)) {
            warn(statement.origin(),
                 fmt::format("the identifier of {} is too long for 11 bits, but is not marked as one of 29",
                             message.name),
                 fmt::format("It is taken as the 29-bit identifier 0x{:08X}.", message.id));
        }
        if (!by_written_id_.emplace(written, database_.messages.size() - 1).second) {
            warn(statement.origin(), fmt::format("{} has the identifier of an earlier message", message.name),
                 "Frames are decoded as the earlier one.");
        }
    }

    void read_definition(DbcStatement& statement) {
        const std::string owner = statement.next_is(Kind::word) ? statement.word("") : "";
        const std::string name = statement.text("the attribute's name");
        owners_[name] = owner;
        if (statement.skip("ENUM")) {
            std::vector<std::string>& choices = choices_[name];
            for (choices.clear(); !statement.done(); statement.skip(",")) {
                choices.push_back(statement.value());
            }
        }
    }

    static std::map<std::int64_t, std::string> read_value_names(DbcStatement& statement) {
        std::map<std::int64_t, std::string> names;
        while (!statement.done()) {
            const std::int64_t raw = statement.whole("a raw value");
            names[raw] = statement.text("the value's name");
        }
        return names;
    }

    void read_reference(DbcStatement& statement) {
        const std::string_view keyword = statement.keyword();
        if (keyword == "BA_") {
            read_attribute(statement);
        } else if (keyword == "BA_DEF_DEF_") {
            const std::string name = statement.text("the attribute's name");
            const std::string& owner = owners_[name];
            (owner == "BO_"   ? defaults_.message
             : owner == "SG_" ? defaults_.signal
                              : database_.attributes)
                .emplace(name, attribute_value(name, statement));
        } else if (keyword == "VAL_") {
            read_values(statement);
        } else if (keyword == "SIG_VALTYPE_") {
            read_type(statement);
        } else if (keyword == "SG_MUL_VAL_") {
            read_pages(statement);
        } else if (keyword == "BO_TX_BU_") {
            CanMessage& message = message_named_in(statement);
            statement.skip(":");
            std::ranges::move(statement.names(), std::back_inserter(message.senders));
        }
    }

    /// A stand-in, after a warning, if there is none.
    CanMessage& message_named_in(DbcStatement& statement) {
        const std::int64_t id = statement.whole("a message's identifier");
        for (const std::int64_t written : {id, id ^ extended_id_flag}) {
            if (const auto found = by_written_id_.find(written); found != by_written_id_.end()) {
                return database_.messages[found->second];
            }
        }
        warn(statement.origin(), fmt::format("there is no message {}", id), "The line is passed over.");
        return no_message_;
    }

    CanSignal& signal_named_in(DbcStatement& statement, CanMessage& message) {
        const std::string name = statement.word("a signal's name");
        auto& by_name = signals_by_name_[&message];
        if (by_name.empty()) {
            for (CanSignal& signal : message.signals) {
                by_name.emplace(signal.name, &signal);
            }
        }
        if (const auto found = by_name.find(name); found != by_name.end()) {
            return *found->second;
        }
        if (&message != &no_message_) {
            warn(statement.origin(), fmt::format("{} has no signal {}", message.name, name),
                 "The line is passed over.");
        }
        return no_signal_;
    }

    /// A choice is given by its number, and kept by its name.
    std::string attribute_value(const std::string& name, DbcStatement& statement) {
        const bool by_number = statement.next_is(Kind::word);
        const std::string value = statement.value();
        const auto index = static_cast<std::size_t>(dbc_whole(value).value_or(-1));
        const std::vector<std::string>& choices = choices_[name];
        return by_number && index < choices.size() ? choices[index] : value;
    }

    void read_attribute(DbcStatement& statement) {
        const std::string name = statement.text("the attribute's name");
        CanAttributes* attributes = &database_.attributes;
        if (statement.skip("BO_")) {
            attributes = &message_named_in(statement).attributes;
        } else if (statement.skip("SG_")) {
            attributes = &signal_named_in(statement, message_named_in(statement)).attributes;
        } else if (statement.skip("BU_")) {
            attributes = &defaults_.nodes[statement.word("a node's name")];
        } else if (statement.skip("EV_")) {
            return;
        }
        (*attributes)[name] = attribute_value(name, statement);
    }

    void read_values(DbcStatement& statement) {
        if (!dbc_whole(DbcStatement(statement).value())) {
            return; // of an environment variable
        }
        CanSignal& signal = signal_named_in(statement, message_named_in(statement));
        const auto table = value_tables_.find(statement.done() ? "" : DbcStatement(statement).value());
        if (table == value_tables_.end()) {
            signal.value_names = read_value_names(statement);
            return;
        }
        for (const auto& entry : table->second) {
            copied_ += 2 * sizeof(entry) + entry.second.size();
            if (copied_ > most_copied) {
                throw BadInput(statement.origin(), "too many signals name large value tables", "");
            }
        }
        signal.value_names = table->second;
    }

    void read_type(DbcStatement& statement) {
        CanSignal& signal = signal_named_in(statement, message_named_in(statement));
        statement.skip(":");
        const unsigned type = count_up_to(2, statement, "the type");
        if (type == 0 || &signal == &no_signal_) {
            return;
        }
        if (signal.field.length == 32 || signal.field.length == 64) {
            signal.type = signal.field.length == 32 ? RawType::float32 : RawType::float64;
        } else {
            warn(statement.origin(),
                 fmt::format("{} is called a float, but has {} bits", signal.name, signal.field.length),
                 "It is read as a whole number.");
        }
    }

    void read_pages(DbcStatement& statement) {
        CanMessage& message = message_named_in(statement);
        CanSignal& signal = signal_named_in(statement, message);
        CanSignal& multiplexer = signal_named_in(statement, message);
        if (&multiplexer == &no_signal_) {
            return;
        }
        if (!signal.multiplexer) {
            signal.selected_by.clear();
        }
        multiplexer.is_multiplexer = true;
        signal.multiplexer = static_cast<std::size_t>(&multiplexer - message.signals.data());
        for (const std::string& range : split(joined(statement.names(), " "), ' ')) {
            const std::vector<std::string> ends = split(range, '-');
            const auto first = ends.size() == 2 ? dbc_whole(ends[0]) : std::nullopt;
            const auto last = ends.size() == 2 ? dbc_whole(ends[1]) : std::nullopt;
            if (!first || !last) {
                throw BadInput(statement.origin(),
                               in_quotes(range) + " is not a range of a multiplexer's values",
                               "Write ranges like 1-1, 4-7.");
            }
            signal.selected_by.push_back(
                {static_cast<std::uint64_t>(*first), static_cast<std::uint64_t>(*last)});
        }
    }

    std::string file_;
    CanDatabase database_;
    Problems problems_;
    bool has_header_ = false;
    DbcDefaults defaults_;
    std::map<std::int64_t, std::size_t> by_written_id_;
    std::map<const CanMessage*, std::map<std::string_view, CanSignal*>>
        signals_by_name_;                       ///< filled on demand
    std::size_t copied_ = 0;                    ///< bytes, roughly
    std::map<std::string, std::string> owners_; ///< the keyword of what each attribute belongs to
    std::map<std::string, std::vector<std::string>> choices_;
    std::map<std::string, std::map<std::int64_t, std::string>> value_tables_;
    CanMessage no_message_;
    CanSignal no_signal_;
};

} // namespace

CanDatabase read_dbc(const TextFile& file) {
    return DbcReader(file).take();
}

std::string summarise_dbc(const std::string& path) {
    const CanDatabase database = read_dbc(read_text_file(path, dbc_size_limit));
    std::size_t signals = 0;
    for (const CanMessage& message : database.messages) {
        signals += message.signals.size();
    }
    std::string text =
        fmt::format("a DBC file of {} messages and {} signals", database.messages.size(), signals);
    for (const Problem& warning : database.warnings) {
        text += fmt::format("\nwarning, line {}: {}. {}", warning.origin.line, warning.cause, warning.remedy);
    }
    return text;
}

} // namespace driveloop
