#pragma once

#include "tools/station/station_gate.h"

namespace driveloop {

class Station;

/// Throws BadInput if a file of the page, or dygraphs, is not where it should be.
void check_installed_pages();

/// Neither throws: whatever goes wrong is in the answer.
WebResponse answer_request(Station& station, const StationGate& gate, const WebRequest& request);
/// To a JSON message, which may come by WebSocket or by POST.
WebResponse answer_message(Station& station, const std::string& text);

} // namespace driveloop
