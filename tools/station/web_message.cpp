#include "tools/station/web_message.h"

#include "io/text/strings.h"
#include "io/text/uri.h"

namespace driveloop {

void WebRequest::set_target(const std::string& target) {
    const std::size_t mark = std::min(target.find('?'), target.size());
    path = target.substr(0, mark);
    for (const std::string& pair : split(target.substr(std::min(mark + 1, target.size())), '&')) {
        if (const std::size_t equals = pair.find('='); equals != std::string::npos) {
            query[pair.substr(0, equals)] = percent_decoded(replaced(pair.substr(equals + 1), "+", " "));
        }
    }
}

} // namespace driveloop
