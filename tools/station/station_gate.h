#pragma once

#include "config/reader/station_reader.h"
#include "tools/station/web_message.h"

#include <optional>

namespace driveloop {

/// Decides who may use the station: those who have its token, and who come by one of its own names from one
/// of its own pages. The last two keep out the web sites that the instructor's browser has open.
class StationGate {
public:
    /// Makes up a token, or takes the one in the token file, which it writes if there is none. Throws
    /// BadInput.
    explicit StationGate(const StationSettings& settings);

    /// Nothing for a request that may pass.
    [[nodiscard]] std::optional<WebResponse> refusal(const WebRequest& request) const;
    /// Adds what every answer needs, and a cookie for a browser that came with the token in its address.
    void dress(const WebRequest& request, WebResponse& response) const;

    /// For the instructor to open, with the token in it.
    [[nodiscard]] std::string address(std::uint16_t port) const;
    [[nodiscard]] const std::string& token() const noexcept { return token_; }

private:
    [[nodiscard]] bool is_own_host(const WebRequest& request) const;
    [[nodiscard]] bool has_token(const WebRequest& request) const;
    [[nodiscard]] bool is_token(std::string_view given) const;

    IpAddress local_;
    std::vector<std::string> hosts_;
    std::string token_;
};

} // namespace driveloop
