#pragma once

#include "config/reader/setup.h"
#include "config/reader/setup_reader.h"
#include "rt_core/world/model.h"

namespace driveloop::fuzz {

/// For the parsers that look up a vehicle's signals.
inline const SignalTable& truck_signals() {
    static const auto model = compile(read_setup(load_setup({.vehicle = "truck"})).world);
    return model->table;
}

} // namespace driveloop::fuzz
