#pragma once

#include "io/text/problems.h"
#include "rt_core/signals/signal_table.h"

#include <string_view>
#include <vector>

namespace driveloop {

/// The signals that a list such as "body.speed,wheel.*.speed" names, in its order and each once. Letter case
/// is ignored. An empty list gives the driver's controls and the motion of body and engine. Throws BadInput,
/// with the nearest name, for an entry that matches nothing.
std::vector<SignalId> select_signals(const SignalTable& table, std::string_view list,
                                     const Origin& origin = {"--signals"});

} // namespace driveloop
