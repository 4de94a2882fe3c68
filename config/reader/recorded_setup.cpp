#include "config/reader/recorded_setup.h"

#include "config/reader/toml/content.h"
#include "config/reader/toml/loader.h"
#include "config/reader/toml/override.h"

namespace driveloop {

Document load_recorded_setup(std::string_view text, const std::string& name,
                             const std::vector<std::string>& overrides) {
    Node root = parse_toml(decode_text(name, text));
    for (const std::string& setting : overrides) {
        apply_override(root, parse_override(setting));
    }
    Loader loader;
    root = loader.resolve(std::move(root), FileKind::scenario);
    return Document(std::make_shared<DocumentContent>(DocumentContent{std::move(root), loader.files()}));
}

} // namespace driveloop
