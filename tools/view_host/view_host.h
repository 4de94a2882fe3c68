#pragma once

#include "io/view/view_settings.h"

#include <memory>
#include <string>

namespace driveloop {

struct ViewChannel;

/// Serves a window of its own and any views that connect, on a thread of its own, through one run after
/// another. A view is sent the newest frame whenever it has taken the last, so a slow one only sees fewer.
class ViewHost {
public:
    static constexpr std::size_t most_views = 16;

    /// Throws BadInput if it cannot listen. A window that cannot be opened is reported on standard error.
    ViewHost(const ViewSettings& settings, bool window);
    ViewHost(const ViewHost&) = delete;
    ViewHost& operator=(const ViewHost&) = delete;
    ViewHost(ViewHost&&) = delete;
    ViewHost& operator=(ViewHost&&) = delete;
    ~ViewHost();

    /// Has every view show this run, and gives its own window some seconds to get ready.
    void serve(const std::shared_ptr<ViewChannel>& channel);
    /// A line across every view, such as "Frozen", until the next; "" clears it. Not for the tick.
    void set_banner(const std::string& text);

    [[nodiscard]] bool has_window() const;
    /// Whether any view could drive.
    [[nodiscard]] bool can_drive() const;
    /// Where it listens, if it does.
    [[nodiscard]] std::optional<Endpoint> address() const;

private:
    class Server;
    std::unique_ptr<Server> server_;
};

/// Null if no window was asked for or could be opened, and the rig listens for no view. Throws BadInput.
std::shared_ptr<ViewHost> open_views(bool window, const ViewSettings& settings);

} // namespace driveloop
