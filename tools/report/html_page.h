#pragma once

#include "tools/plot/chart.h"

#include <cstdint>
#include <string>
#include <utility>
#include <vector>

namespace driveloop {

/// Colours a cell or a paragraph. The words must say the same, for print and for colour-blind readers.
enum class Tone : std::uint8_t { plain, good, warning, bad, faint };

struct PageCell {
    PageCell(std::string cell_text = {}, Tone cell_tone = Tone::plain)
        : text(std::move(cell_text)), tone(cell_tone) {}
    PageCell(const char* cell_text) : text(cell_text) {}

    std::string text;
    Tone tone = Tone::plain;
    std::string link; ///< the anchor of a heading on this page
    double shade = 0; ///< from -1 to 1: the depth and hue of the background, for a table of sensitivities
};

/// A column whose cells all begin with a number, or are empty or a dash, is aligned to the right.
struct PageTable {
    std::vector<std::string> header;
    std::vector<std::vector<PageCell>> rows;
};

/// A web page that needs no other file and runs no script. Any text may be given: it is escaped.
class HtmlPage {
public:
    explicit HtmlPage(std::string title);

    /// `anchor` is what a cell's `link` names.
    void heading(const std::string& text, const std::string& anchor = {});
    void subheading(const std::string& text, const std::string& anchor = {});
    /// A paragraph with a tone other than plain or faint stands out in a box.
    void paragraph(const std::string& text, Tone tone = Tone::plain);
    void list(const std::vector<std::string>& items);
    /// Keeps its line breaks and spaces.
    void listing(const std::string& text);
    void table(const PageTable& table);
    /// An `<svg>` element, as wide as the page. It alone is not escaped: its texts must have been.
    void figure(const std::string& svg);
    /// Side by side where the page is wide enough.
    void charts(const std::vector<Chart>& charts);

    /// The whole document, to give to `store_file`.
    [[nodiscard]] std::string html() const;

private:
    std::string title_;
    std::string body_;
};

} // namespace driveloop
