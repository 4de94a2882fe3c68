#pragma once

#include <map>
#include <string>

namespace driveloop {

struct WebRequest {
    std::string method;
    std::string path;
    std::map<std::string, std::string> query;   ///< decoded
    std::map<std::string, std::string> headers; ///< by their names in lower case
    std::string body;
    std::string local_address; ///< of this host, at which it came in

    /// Sets the path and the query from a target such as "/map?x=1".
    void set_target(const std::string& target);

    /// Each is empty if there is none.
    [[nodiscard]] std::string header(const std::string& name) const { return value_in(headers, name); }
    [[nodiscard]] std::string parameter(const std::string& name) const { return value_in(query, name); }

private:
    static std::string value_in(const std::map<std::string, std::string>& all, const std::string& name) {
        const auto found = all.find(name);
        return found == all.end() ? "" : found->second;
    }
};

struct WebResponse {
    unsigned status = 200; ///< 101 accepts a WebSocket
    std::string type = "text/plain; charset=utf-8";
    std::string body;
    std::map<std::string, std::string> headers;
};

} // namespace driveloop
