#include "tools/station/station_routes.h"

#include "config/reader/installation.h"
#include "io/text/json_nesting.h"
#include "tools/records/progress.h"
#include "tools/station/station.h"
#include "tools/station/station_drive.h"

#include <nlohmann/json.hpp>

#include <charconv>
#include <filesystem>

namespace driveloop {
namespace {

namespace fs = std::filesystem;
using Json = nlohmann::ordered_json;

constexpr const char* html_type = "text/html; charset=utf-8";
constexpr std::string_view debrief_route = "/debrief/";
constexpr std::size_t largest_page = 4 * mebibyte;

/// Only these are served, by their routes.
const std::map<std::string, fs::path>& page_files() {
    static const std::map<std::string, fs::path> all = [] {
        const fs::path own = fs::path(installed_folder()) / shipped_subfolder / "station";
        const fs::path dygraphs = DRIVELOOP_DYGRAPHS;
        std::map<std::string, fs::path> files{{"/", own / "index.html"},
                                              {"/dygraph.js", dygraphs / "dygraph.min.js"},
                                              {"/dygraph.css", dygraphs / "dygraph.min.css"}};
        for (const std::string name : {"station.css", "station.js", "page.js", "link.js", "set_up.js",
                                       "drive.js", "map.js", "plots.js", "records.js"}) {
            files['/' + name] = own / name;
        }
        return files;
    }();
    return all;
}

WebResponse file_answer(const fs::path& file) {
    return {.type = file.extension() == ".html"  ? html_type
                    : file.extension() == ".css" ? "text/css; charset=utf-8"
                                                 : "text/javascript; charset=utf-8",
            .body = read_text_file(file, largest_page).text};
}

WebResponse json_answer(const Json& json, unsigned status = 200) {
    return {status, "application/json", json.dump(-1, ' ', false, Json::error_handler_t::replace)};
}

/// The place of a problem is left out where it is only the station itself.
std::string in_words(const BadInput& error) {
    std::string text;
    for (const Problem& problem : error.problems()) {
        const bool has_place = problem.origin.line > 0 || problem.origin.file.find('/') != std::string::npos;
        std::string line = has_place ? to_string(problem) : problem.cause + ". " + problem.remedy;
        line[0] = has_place ? line[0] : static_cast<char>(std::toupper(static_cast<unsigned char>(line[0])));
        text += (text.empty() ? "" : "\n") + line;
    }
    return text;
}

WebResponse debrief_answer(Station& station, const std::string& number) {
    std::int64_t attempt = 0;
    const char* end = number.data() + number.size();
    const bool whole = std::from_chars(number.data(), end, attempt).ptr == end;
    return {200,
            html_type,
            station.debrief(whole ? attempt : 0),
            {{"Content-Security-Policy",
              "default-src 'none'; style-src 'unsafe-inline'; img-src data:; frame-ancestors 'none'"}}};
}

WebResponse map_answer(Station& station, const WebRequest& request) {
    const auto length = [&](const char* name, Range range) {
        return parse_quantity(request.parameter(name), Quantity::length, range, {name});
    };
    constexpr Range anywhere{-1e8, 1e8};
    return {200, "image/png",
            station.drive()->map_picture({length("x", anywhere), length("y", anywhere)},
                                         length("side", {1, 1e5}))};
}

WebResponse route(Station& station, const WebRequest& request) {
    const std::string& path = request.path;
    if (request.method != (path == "/api/v1/command" ? "POST" : "GET")) {
        return {.status = 405,
                .body = "Commands are sent by POST to /api/v1/command, and all else is read by GET.\n"};
    }
    if (const auto file = page_files().find(path); file != page_files().end()) {
        return file_answer(file->second);
    }
    if (path.starts_with(debrief_route)) {
        return debrief_answer(station, path.substr(debrief_route.size()));
    }
    const std::map<std::string, std::function<WebResponse()>> routes{
        {"/api/v1/live", [] { return WebResponse{.status = 101}; }},
        {"/api/v1/command", [&] { return answer_message(station, request.body); }},
        {"/api/v1/state", [&] { return answer_message(station, "{}"); }},
        {"/api/v1/menus", [&] { return json_answer(station.choices().menus()); }},
        {"/api/v1/drive", [&] { return json_answer(station.drive()->description()); }},
        {"/api/v1/map.png", [&] { return map_answer(station, request); }},
        {"/api/v1/records", [&] { return json_answer(to_json(station.records())); }},
        {"/api/v1/records.csv", [&] {
             return WebResponse{200,
                                "text/csv; charset=utf-8",
                                to_csv(station.records().attempts()),
                                {{"Content-Disposition", "attachment; filename=attempts.csv"}}};
         }}};
    const auto found = routes.find(path);
    return found == routes.end() ? WebResponse{.status = 404, .body = "The station has no such page.\n"}
                                 : found->second();
}

} // namespace

void check_installed_pages() {
    for (const auto& [path, file] : page_files()) {
        if (std::error_code ignored; !fs::is_regular_file(file, ignored)) {
            throw BadInput({file}, "the station's page needs this file, and it is missing",
                           path.starts_with("/dygraph") ? "Install Debian's package libjs-dygraphs."
                                                        : "Build or install Driveloop again.");
        }
    }
}

WebResponse answer_request(Station& station, const StationGate& gate, const WebRequest& request) {
    WebResponse response;
    try {
        const std::optional<WebResponse> refusal = gate.refusal(request);
        response = refusal ? *refusal : route(station, request);
    } catch (const BadInput& error) {
        response = {.status = 400, .body = in_words(error) + '\n'};
    } catch (const std::exception& error) {
        response = {.status = 500, .body = error.what()};
    }
    gate.dress(request, response);
    return response;
}

WebResponse answer_message(Station& station, const std::string& text) {
    std::string refusal;
    try {
        check_json_nesting(text, {"station"});
        const Json message = Json::parse(text);
        if (message.value("version", 1.0) != 1) {
            throw BadInput({"station"}, "this station takes messages of version 1", "Load the page again.");
        }
        station.obey(message);
        return json_answer(station.state(message));
    } catch (const BadInput& error) {
        refusal = in_words(error);
    } catch (const std::exception& error) {
        refusal = std::string("The message could not be used: ") + error.what();
    }
    return json_answer({{"kind", "refusal"}, {"version", 1}, {"error", refusal}}, 400);
}

} // namespace driveloop
