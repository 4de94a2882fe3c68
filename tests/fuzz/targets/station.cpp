// The station's requests, from where Beast has split them up. No socket is opened, and no drive is conducted.

#include "tools/station/station.h"
#include "io/text/strings.h"
#include "tests/fuzz/targets/parsers.h"
#include "tools/station/station_gate.h"
#include "tools/station/station_routes.h"

#include <nlohmann/json.hpp>

#include <filesystem>

namespace driveloop::fuzz {
namespace {

/// "METHOD TARGET", a line for each header, an empty line, and the body.
WebRequest request_in(const std::string& text, const StationGate& gate) {
    const std::size_t head = std::min(text.find("\n\n"), text.size());
    const std::vector<std::string> lines = split(replaced(text.substr(0, head), "TOKEN", gate.token()), '\n');
    const std::size_t space = lines.front().find(' ');
    WebRequest request{.method = lines.front().substr(0, space), .local_address = "127.0.0.1"};
    request.body = text.substr(head);
    request.set_target(lines.front().substr(space + 1));
    for (const std::string& line : std::span(lines).subspan(1)) {
        request.headers[line.substr(0, line.find(':'))] = trimmed(line.substr(line.find(':') + 1));
    }
    return request;
}

/// One that keeps records. It is made anew once an input has changed it.
Station& school() {
    static std::unique_ptr<Station> station;
    const nlohmann::ordered_json state = station ? station->state(nlohmann::ordered_json::object()) : nullptr;
    if (!station || state.at("records") != 0) {
        const StationSettings settings{.records = scratch_folder() + "records"};
        station.reset();
        std::filesystem::remove_all(settings.records);
        station = std::make_unique<Station>(RunRequest{}, settings);
    }
    return *station;
}

} // namespace

void ask_station(const Parts& parts) {
    static const StationGate gate({});
    static Station one_run({.duration = "1"}, {});
    Station& station = parts.front().name == "school" ? school() : one_run;
    for (const Part& part : parts) {
        const WebResponse answer = part.bytes.starts_with('{')
                                       ? answer_message(station, part.bytes)
                                       : answer_request(station, gate, request_in(part.bytes, gate));
        // An answer in plain text may quote the request.
        const auto says = [&](const char* words) {
            return answer.body.starts_with('{') && answer.body.find(words) != std::string::npos;
        };
        // The station turns every exception into an answer. Only its own refusals and JSON's are expected.
        require(answer.status != 500, "a request raises only bad input");
        require(!says(R"("error":"The message could not be used)") || says("[json.exception."),
                "a message raises only bad input");
        if (answer.status >= 400) {
            throw BadInput({part.name}, answer.body, "");
        }
    }
}

std::vector<Parts> station_seeds() {
    const auto get = [](const std::string& target) {
        return "GET " + target + "\nhost: localhost:80\nauthorization: Bearer TOKEN";
    };
    return {{{"station", "GET /?token=TOKEN\nhost: 127.0.0.1"}},
            {{"station", "GET /api/v1/live\nhost: localhost:80\norigin: http://localhost:80\n"
                         "cookie: a=b; driveloop_80=TOKEN"}},
            {{"station", get("/api/v1/map.png?x=-5&y=1%20km&side=100+m")}},
            {{"station", get("/api/v1/menus")}, {"station", get("/api/v1/drive")}},
            {{"station", "POST /api/v1/command?token=TOKEN\nhost: localhost\n\n{\"version\":1}"}},
            {{"station", R"({"signals":["body.speed"],"after":3})"}},
            {{"school", get("/api/v1/records")}, {"school", get("/api/v1/records.csv")}},
            {{"school", R"({"command":"add_trainee","name":"Ann Lee"})"},
             {"school", R"({"command":"remove_trainee","name":"Ann Lee"})"}},
            {{"school", R"({"command":"add_trainee","name":"A"})"},
             {"school",
              R"({"command":"set_up","trainee":"A","vehicle":"truck","load":"half","weather":"ice"})"}}};
}

} // namespace driveloop::fuzz
