#include "tools/can/log_encoding.h"

#include "io/can/candump.h"
#include "io/can/composer.h"
#include "io/text/csv_table.h"
#include "io/text/strings.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

namespace driveloop {
namespace {

CsvColumn column_named(const CsvTable& table, const std::string& name) {
    const auto column = table.find({name});
    if (!column) {
        throw BadInput(table.header_origin(), "there is no column " + name,
                       "Head the columns time,message,signal,value.");
    }
    return *column;
}

const CanMessage& message_named(const CanDatabase& database, std::string_view name, const Origin& origin) {
    const CanMessage* message = database.find(name);
    if (message == nullptr) {
        throw BadInput(origin, "there is no message " + in_quotes(name),
                       suggestion(name, database.message_names()));
    }
    if (message->size > (message->fd ? fd_frame_bytes : classic_frame_bytes)) {
        throw BadInput(origin, message->name + " does not fit in one frame",
                       "Send it from a rig with J1939.");
    }
    return *message;
}

} // namespace

std::string encode_log(const CanDatabase& database, const TextFile& rows, const std::string& interface,
                       std::ostream& out) {
    const CsvTable table(rows);
    const CsvColumn messages = column_named(table, "message");
    const CsvColumn signals = column_named(table, "signal");
    Problems problems;
    const std::vector<double> times = table.values(column_named(table, "time"), Quantity::time, problems);
    const std::vector<double> values = table.values(column_named(table, "value"), Quantity::number, problems);
    problems.throw_if_any();

    std::string log;
    std::size_t frames = 0;
    std::size_t saturated = 0;
    for (std::size_t row = 0; row < table.rows(); ++frames) {
        const CanMessage& message = message_named(database, table.cell(row, messages), table.origin(row));
        const double time = times[row];
        Composer composer(message);
        std::set<std::size_t> given;
        for (; row < table.rows() && times[row] == time && table.cell(row, messages) == message.name; ++row) {
            const std::string_view name = table.cell(row, signals);
            const auto signal = message.find(name);
            if (!signal) {
                throw BadInput(table.origin(row), message.name + " has no signal " + in_quotes(name),
                               suggestion(name, message.signal_names()));
            }
            if (!given.insert(*signal).second) {
                break;
            }
            saturated += composer.set(*signal, values[row]) ? 0 : 1;
        }
        CanFrame frame = frame_of(message);
        std::ranges::copy(composer.compose(), frame.data.begin());
        log += candump_line(time, interface, frame) + '\n';
    }
    out << log;
    return fmt::format("Encoded {} frames.\n", frames) +
           (saturated == 0 ? ""
                           : fmt::format("{} values were out of range, and were saturated.\n", saturated));
}

} // namespace driveloop
