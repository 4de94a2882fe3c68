#include "config/reader/key_listing.h"

#include "config/reader/toml/content.h"
#include "io/text/strings.h"

namespace driveloop {
namespace {

KeyListing*& waiting() noexcept {
    thread_local KeyListing* listing = nullptr;
    return listing;
}

} // namespace

KeyListing::KeyListing() {
    waiting() = this;
}

KeyListing::~KeyListing() {
    waiting() = nullptr;
}

KeyForms KeyListing::keys(const std::string& prefix) const {
    KeyForms under;
    for (const auto& [name, form] : keys_.value_or(KeyForms())) {
        if (name.starts_with(prefix)) {
            under.emplace(name.substr(prefix.size()), form);
        }
    }
    return under;
}

void KeyListing::offer(const KeyForms& keys) {
    if (waiting() != nullptr) {
        waiting()->keys_ = keys;
        waiting() = nullptr;
    }
}

void note_form(const Section::Place& place, std::string_view key, std::string_view form) {
    if (waiting() != nullptr) {
        std::string& noted = place.content->forms[place.prefix + std::string(key)];
        if (noted.empty()) {
            noted = form;
        }
    }
}

std::string form_of(Quantity quantity) {
    return quantity == Quantity::number ? "number" : std::string(si_unit(quantity));
}

std::string form_of(const std::vector<Column>& columns) {
    std::vector<std::string> units;
    units.reserve(columns.size());
    for (const Column& column : columns) {
        units.push_back(form_of(column.quantity));
    }
    return "rows of " + joined(units);
}

} // namespace driveloop
