#pragma once

#include "io/can/database.h"

#include <map>
#include <string>

namespace driveloop {

/// The attributes of a DBC file that belong to no one message or signal.
struct DbcDefaults {
    CanAttributes message;
    CanAttributes signal;
    std::map<std::string, CanAttributes> nodes;
};

/// Completes a database as it was written: applies the attributes that have a meaning, joins signals to their
/// multiplexers, and warns of what is odd. Throws BadInput if multiplexers select one another.
void interpret_dbc(CanDatabase& database, const DbcDefaults& defaults, const std::string& file);

} // namespace driveloop
