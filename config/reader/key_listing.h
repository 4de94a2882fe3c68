#pragma once

#include <map>
#include <optional>
#include <string>

namespace driveloop {

/// By dotted name, what each key takes: an SI unit, its choices, or a word such as `text`. That is empty for
/// an absent key that was only looked for.
using KeyForms = std::map<std::string, std::string>;

/// While it lives, it keeps the keys that were asked of the first document that this thread finishes. The
/// readers are the only list of keys, and most of them keep their documents to themselves.
class KeyListing {
public:
    KeyListing();
    KeyListing(const KeyListing&) = delete;
    KeyListing& operator=(const KeyListing&) = delete;
    KeyListing(KeyListing&&) = delete;
    KeyListing& operator=(KeyListing&&) = delete;
    ~KeyListing();

    /// The keys that begin with `prefix`, without it.
    [[nodiscard]] KeyForms keys(const std::string& prefix) const;

    /// Hands a finished document's keys to the listing that is waiting for one, if there is any.
    static void offer(const KeyForms& keys);

private:
    std::optional<KeyForms> keys_;
};

} // namespace driveloop
