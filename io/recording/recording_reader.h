#pragma once

#include "io/can/frame.h"
#include "io/recording/recording.h"

#include <memory>
#include <optional>
#include <string>

namespace driveloop {

/// Reads a recording from start to end, in little memory. Throws BadInput for a damaged or foreign file.
/// One that was cut short is read as far as it goes.
///
/// Of a run that was rewound it gives one branch, from tick 0, as if that had been the whole run.
class RecordingReader {
public:
    /// Branch 0 is the drive up to its first rewind. The default is the last, which is the drive that stands.
    explicit RecordingReader(const std::string& path, std::optional<std::size_t> branch = std::nullopt);
    RecordingReader(const RecordingReader&) = delete;
    RecordingReader& operator=(const RecordingReader&) = delete;
    RecordingReader(RecordingReader&&) = delete;
    RecordingReader& operator=(RecordingReader&&) = delete;
    ~RecordingReader();

    [[nodiscard]] const RecordedRun& run() const noexcept;
    /// All of the file's, in order, whichever branch is read. It has one branch more than it has rewinds.
    [[nodiscard]] const std::vector<Rewind>& rewinds() const noexcept;

    /// Each moves on to the next entry of its kind, passing over the other kinds, and is empty at the end.
    std::optional<TickBlock> next_ticks();
    std::optional<Sample> next_sample();
    /// CAN frames in order of time, some at a time.
    std::optional<std::vector<BusFrame>> next_frames();

    /// What has been passed so far: all of the file, once any of the above has come to the end.
    [[nodiscard]] const RecordingExtent& extent() const noexcept;

private:
    struct Parts;
    std::unique_ptr<Parts> parts_;
};

/// What is missing from a recording, as a sentence; empty if nothing is.
std::string describe_gaps(const RecordingExtent& extent);

/// The branch that `--branch` names, counting from 1; nothing if `text` is empty. Throws BadInput.
std::optional<std::size_t> parse_branch(const std::string& text);
/// Where each branch begins and ends, as a sentence; empty if there is only one.
std::string describe_branches(const RecordingReader& recording);

/// Reads and verifies the whole file, and says what it holds.
std::string summarise_recording(const std::string& path);

} // namespace driveloop
