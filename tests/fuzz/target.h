#pragma once

#include "io/text/text_file.h"

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace driveloop::fuzz {

/// One part of an input: a file, or a message. Its name chooses the parser.
struct Part {
    std::string name;
    std::string bytes;

    [[nodiscard]] TextFile text() const { return decode_text(name, bytes); }
    /// In a block of exactly their size, so that the sanitizer sees a read past the end.
    [[nodiscard]] std::vector<std::uint8_t> raw() const { return {bytes.begin(), bytes.end()}; }
    static Part of(std::string name, std::span<const std::uint8_t> bytes) {
        return {std::move(name), {bytes.begin(), bytes.end()}};
    }
};

using Parts = std::vector<Part>;

/// An input is laid out as `head` prints several files: each part follows a line "==> NAME <==".
Parts unpack(std::string_view input);
std::string pack(const Parts& parts);

/// Empties this process's scratch folder, writes the parts there, and gives the first one's path.
std::string write_files(const Parts& parts);
const std::string& scratch_folder();

/// Throws std::logic_error, which is a finding, unless the promise is kept.
void require(bool kept, const char* promise);

/// Each file of a folder of the checkout that has this ending, as an input.
std::vector<Parts> files_in(const std::string& folder, std::string_view ending = "");

struct Target {
    std::string name;
    /// Takes at least one part. It may throw BadInput, and nothing else.
    void (*feed)(const Parts&);
    /// Those that are shipped or computed. The rest lie in tests/fuzz/seeds/NAME.
    std::vector<Parts> (*make_seeds)();
    /// Where targets share a feed, each takes the inputs whose first name has one of its endings.
    std::vector<std::string> endings;
    /// Further starting points, which it may refuse.
    std::vector<Parts> (*hints)() = nullptr;

    [[nodiscard]] bool takes(const Parts& parts) const;
    void run(std::string_view input) const;
    /// Inputs that it accepts.
    [[nodiscard]] std::vector<std::string> seeds() const;
};

std::vector<Target> all_targets();

} // namespace driveloop::fuzz
