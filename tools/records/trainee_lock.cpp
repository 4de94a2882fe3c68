#include "tools/records/trainee_lock.h"

#include "io/text/problems.h"

#include <fcntl.h>

namespace driveloop {

// Each trainee has the byte at their number, in a file that stays empty. Where there can be no such file or
// lock, as on a full disk, the work goes ahead: removal is how room is made.
TraineeLock::TraineeLock(const std::filesystem::path& folder, std::int64_t trainee, Purpose purpose)
    : file_(::open((folder / "driving").c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0600)) {
    const bool removal = purpose == Purpose::removal;
    struct flock byte = {};
    byte.l_type = removal ? F_WRLCK : F_RDLCK;
    byte.l_whence = SEEK_SET;
    byte.l_start = trainee;
    byte.l_len = 1;
    if (file_ && ::fcntl(file_.get(), F_OFD_SETLK, &byte) != 0 && (errno == EAGAIN || errno == EACCES)) {
        throw BadInput({folder},
                       removal ? "this trainee has a drive under way at a station"
                               : "this trainee is being removed",
                       removal ? "End the drive there, and try again." : "Choose another trainee.");
    }
}

} // namespace driveloop
