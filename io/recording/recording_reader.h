#pragma once

#include "io/can/frame.h"
#include "io/recording/recording.h"

#include <memory>
#include <optional>
#include <string>

namespace driveloop {

/// Reads a recording from start to end, in little memory. Throws BadInput for a damaged or foreign file.
/// One that was cut short is read as far as it goes.
class RecordingReader {
public:
    explicit RecordingReader(const std::string& path);
    RecordingReader(const RecordingReader&) = delete;
    RecordingReader& operator=(const RecordingReader&) = delete;
    RecordingReader(RecordingReader&&) = delete;
    RecordingReader& operator=(RecordingReader&&) = delete;
    ~RecordingReader();

    [[nodiscard]] const RecordedRun& run() const noexcept;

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

/// Reads and verifies the whole file, and says what it holds.
std::string summarise_recording(const std::string& path);

} // namespace driveloop
