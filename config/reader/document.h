#pragma once

#include "config/reader/section.h"
#include "config/reader/shipped.h"

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace driveloop {

struct DocumentContent;

/// TOML settings with everything that they extend or name merged in. Read it through root(), then finish().
///
/// Making one throws BadInput only for what stops all reading: a missing file, bad syntax, the wrong kind or
/// version, a circle of `extends`. Without a `kind` here or in the text, it is resolved as a scenario.
class Document {
public:
    static Document load(const std::string& path, std::optional<FileKind> kind = std::nullopt);
    /// `name` stands for the file in messages, and paths in the text are relative to it.
    static Document parse(std::string_view text, const std::string& name,
                          std::optional<FileKind> kind = std::nullopt);
    explicit Document(std::shared_ptr<DocumentContent> content) : content_(std::move(content)) {}

    [[nodiscard]] Section root() const;
    /// Throws BadInput with every problem found while reading and every key that nothing read.
    void finish() const;

    /// Text that parse() reads back to the same bits with no other file. Call it after reading, since that is
    /// when the files that keys name are taken in.
    [[nodiscard]] std::string to_toml() const;
    /// Every file read so far, so that no output is written over one.
    [[nodiscard]] const std::vector<std::string>& files() const;

private:
    std::shared_ptr<DocumentContent> content_;
};

} // namespace driveloop
