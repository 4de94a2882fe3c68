#include "tools/station/station_gate.h"

#include "drivers/can/descriptor.h"
#include "io/text/strings.h"

#include <fmt/core.h>

#include <fcntl.h>

#include <algorithm>
#include <array>
#include <filesystem>
#include <system_error>

namespace driveloop {
namespace {

constexpr std::size_t token_letters = 16; // of 5 bits each

constexpr const char* token_form = R"(<!doctype html>
<html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">
<title>Driveloop station</title>
<body style="font: 17px/1.5 system-ui, sans-serif; background: #eef1f4; color: #17212b">
<form action="/" style="max-width: 22em; margin: 18vh auto; padding: 1em 2em 2em; background: #fff; border-radius: 10px">
<h2>Driveloop station</h2>
<p><label for="token">{}</label></p>
<input id="token" name="token" autofocus autocomplete="off" autocapitalize="none" spellcheck="false" required
 style="font: inherit; padding: .5em; width: 13em">
<button style="font: inherit; padding: .5em 1em">Open</button>
</form></body></html>
)";

/// In groups, and without the letters that look like digits, so that it can be typed on a tablet.
std::string new_token() {
    constexpr std::string_view letters = "0123456789abcdefghjkmnpqrstvwxyz";
    std::array<unsigned char, token_letters> bytes{};
    if (getentropy(bytes.data(), bytes.size()) != 0) {
        throw std::system_error(errno, std::generic_category(), "no random numbers for a token");
    }
    std::string token;
    for (std::size_t i = 0; i < bytes.size(); ++i) {
        token += i > 0 && i % 4 == 0 ? "-" : "";
        token += letters[bytes.at(i) % letters.size()];
    }
    return token;
}

std::string token_in(const std::string& path) {
    if (std::error_code ignored; !std::filesystem::exists(path, ignored)) {
        const std::string line = new_token() + '\n';
        const Descriptor file(::open(path.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600));
        if (!file || ::write(file.get(), line.data(), line.size()) != std::ssize(line)) {
            const std::string why = last_system_error();
            if (file) {
                ::unlink(path.c_str()); // the next start would refuse an empty token
            }
            throw BadInput({path}, "cannot write the station's token: " + why,
                           "Name a file in a folder that exists and that you may write to.");
        }
    }
    const std::string token(trimmed(replaced(read_text_file(path, 1024).text, "\n", " ")));
    if (name_key(token).size() < token_letters || name_key(token) != lower_case(replaced(token, "-", ""))) {
        throw BadInput(
            {path},
            fmt::format("a token needs at least {} letters or digits, and only dashes between them",
                        token_letters),
            "Remove the file, and the station writes one.");
    }
    return token;
}

std::string own_host_name() {
    std::array<char, 256> name{};
    gethostname(name.data(), name.size() - 1);
    return lower_case(name.data());
}

/// The name and the port of a Host header.
std::pair<std::string, std::string> host_parts(const WebRequest& request) {
    const std::string host = lower_case(request.header("host"));
    const std::size_t colon = host.rfind(':');
    const bool has_port =
        colon != std::string::npos && host.find_first_not_of("0123456789", colon + 1) == std::string::npos;
    return has_port ? std::pair(host.substr(0, colon), host.substr(colon + 1))
                    : std::pair(host, std::string());
}

/// A browser sends a host's cookies to all its ports, so two stations need two names.
std::string cookie_start(const WebRequest& request) {
    return "driveloop_" + host_parts(request).second + '=';
}

} // namespace

StationGate::StationGate(const StationSettings& settings)
    : local_(settings.local.address), hosts_(settings.hosts),
      token_(settings.token_file.empty() ? new_token() : token_in(settings.token_file)) {
    hosts_.insert(hosts_.end(), {"localhost", own_host_name(), own_host_name() + ".local"});
}

bool StationGate::is_own_host(const WebRequest& request) const {
    const std::string name = host_parts(request).first;
    const bool bracketed = name.starts_with('[') && name.ends_with(']');
    const auto address = IpAddress::parse(bracketed ? name.substr(1, name.size() - 2) : name);
    return std::ranges::count(hosts_, name) > 0 ||
           (address && address == IpAddress::parse(request.local_address));
}

bool StationGate::is_token(std::string_view given) const {
    const std::string wanted = name_key(token_);
    const std::string typed = name_key(given);
    // Every letter is compared, so that the time taken tells nothing.
    unsigned difference = typed.size() == wanted.size() ? 0 : 1;
    for (std::size_t i = 0; i < std::min(typed.size(), wanted.size()); ++i) {
        difference |= static_cast<unsigned>(typed[i] ^ wanted[i]);
    }
    return difference == 0;
}

bool StationGate::has_token(const WebRequest& request) const {
    const auto holds_token = [&](std::string_view text, std::string_view start) {
        return text.starts_with(start) && is_token(text.substr(start.size()));
    };
    return is_token(request.parameter("token")) || holds_token(request.header("authorization"), "Bearer ") ||
           std::ranges::any_of(split(request.header("cookie"), ';'), [&](const std::string& cookie) {
               return holds_token(cookie, cookie_start(request));
           });
}

std::optional<WebResponse> StationGate::refusal(const WebRequest& request) const {
    if (!is_own_host(request)) {
        return WebResponse{.status = 403,
                           .body = "The station does not go by this name. Use its address, or add the name "
                                   "to hosts under [station] in the rig.\n"};
    }
    const std::string host = lower_case(request.header("host"));
    const std::string origin = lower_case(request.header("origin"));
    if (request.headers.contains("origin") && origin != "http://" + host && origin != "https://" + host) {
        return WebResponse{.status = 403, .body = "The station answers only its own pages.\n"};
    }
    if (has_token(request)) {
        return std::nullopt;
    }
    return WebResponse{
        .status = 401,
        .type = "text/html; charset=utf-8",
        .body = replaced(token_form, "{}",
                         request.query.contains("token")
                             ? "That is not this station's token. It prints its token as it starts."
                             : "Enter the token that the station printed as it started."),
        .headers = {{"WWW-Authenticate", "Bearer"}}};
}

void StationGate::dress(const WebRequest& request, WebResponse& response) const {
    // What a route has set itself stays.
    response.headers.insert({{"Content-Security-Policy",
                              "default-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self' data:; "
                              "base-uri 'none'; form-action 'self'; frame-ancestors 'none'"},
                             {"Cross-Origin-Resource-Policy", "same-origin"},
                             {"X-Content-Type-Options", "nosniff"},
                             {"Referrer-Policy", "same-origin"},
                             {"Cache-Control", "no-store"}});
    if (response.status == 200 && is_token(request.parameter("token"))) {
        response.headers["Set-Cookie"] =
            cookie_start(request) + token_ + "; Path=/; HttpOnly; SameSite=Strict";
    }
}

std::string StationGate::address(std::uint16_t port) const {
    return fmt::format("http://{}/?token={}",
                       local_.is_any() ? fmt::format("{}:{}", own_host_name(), port)
                                       : to_string(Endpoint{local_, port}),
                       token_);
}

} // namespace driveloop
