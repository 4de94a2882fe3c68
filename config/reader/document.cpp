#include "config/reader/document.h"

#include "config/reader/toml/content.h"
#include "config/reader/toml/loader.h"

namespace driveloop {

Document Document::load(const std::string& path, std::optional<FileKind> kind) {
    Loader loader;
    Node root = loader.load(path, kind);
    return Document(std::make_shared<DocumentContent>(DocumentContent{std::move(root), loader.files()}));
}

Document Document::parse(std::string_view text, const std::string& name, std::optional<FileKind> kind) {
    Loader loader;
    Node root = loader.resolve(parse_toml(decode_text(name, text)), kind);
    return Document(std::make_shared<DocumentContent>(DocumentContent{std::move(root), loader.files()}));
}

Section Document::root() const {
    return Section(std::make_shared<Section::Place>(
        Section::Place{content_, &content_->root, "", content_->root.origin}));
}

void Document::finish() const {
    KeyListing::offer(content_->forms);
    if (std::vector<Problem> problems = all_problems(*content_); !problems.empty()) {
        throw BadInput(std::move(problems));
    }
}

std::string Document::to_toml() const {
    return write_toml(content_->root);
}

const std::vector<std::string>& Document::files() const {
    return content_->files;
}

} // namespace driveloop
