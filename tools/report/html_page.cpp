#include "tools/report/html_page.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <sstream>
#include <string_view>

namespace driveloop {
namespace {

constexpr std::string_view style = R"(
body { font: 15px/1.5 system-ui, sans-serif; color: #1c2127; background: #fff; max-width: 1160px;
       margin: 2em auto; padding: 0 1.5em; print-color-adjust: exact; }
h1 { font-size: 1.8em; margin-bottom: .3em; overflow-wrap: anywhere; }
h2 { font-size: 1.3em; margin-top: 1.8em; border-bottom: 2px solid #0072b2; }
h3 { font-size: 1.1em; margin: 1.6em 0 .3em; }
h2, h3 { break-after: avoid; }
p, ul { max-width: 52em; margin: .6em 0; }
a { color: #005a8e; text-decoration: none; }
pre { background: #f4f6f8; padding: .8em; font-size: .87em; white-space: pre-wrap; overflow-wrap: anywhere; }
.table { overflow-x: auto; margin: .8em 0; }
table { border-collapse: collapse; font-variant-numeric: tabular-nums; font-size: .93em; }
th, td { text-align: left; vertical-align: top; padding: .3em .7em; border-bottom: 1px solid #dde1e5; }
th { background: #f4f6f8; vertical-align: bottom; }
td.number { white-space: nowrap; }
.number { text-align: right; }
figure { margin: .8em 0; }
tr, svg, figure { break-inside: avoid; }
.charts { display: grid; grid-template-columns: repeat(auto-fill, minmax(min(440px, 100%), 1fr)); gap: .5em; }
.good { color: #00694b; } .warning { color: #8a5300; } .bad { color: #b3261e; } .faint { color: #68717a; }
td.good, td.warning, td.bad { font-weight: 600; }
p.good, p.warning, p.bad { border-left: 4px solid; padding: .5em .8em; background: #f8f9fa; }
@media print { body { margin: 0; font-size: 10pt; } .charts { grid-template-columns: 1fr 1fr; }
               .table { overflow-x: visible; } }
)";

std::string_view class_of(Tone tone) {
    constexpr std::array names{"plain", "good", "warning", "bad", "faint"};
    return names.at(static_cast<std::size_t>(tone));
}

bool is_figure(const std::string& text) {
    constexpr std::size_t longest = 22;
    const std::size_t digit = text.find_first_not_of("+-<> ");
    return text.size() <= longest && digit != std::string::npos && text[digit] >= '0' && text[digit] <= '9';
}

bool holds_figures(const PageTable& table, std::size_t column) {
    bool any = false;
    for (const std::vector<PageCell>& row : table.rows) {
        if (column >= row.size() || row[column].text.empty() || row[column].text == "-" ||
            row[column].text == "–") {
            continue;
        }
        if (!is_figure(row[column].text)) {
            return false;
        }
        any = true;
    }
    return any;
}

std::string cell_html(const PageCell& cell, bool figure) {
    std::string text = markup_text(cell.text);
    if (!cell.link.empty()) {
        text = fmt::format("<a href='#{}'>{}</a>", markup_text(cell.link), text);
    }
    const std::string shade =
        std::abs(cell.shade) > 0
            ? fmt::format(" style='background:rgba({},{:.2f})'", cell.shade > 0 ? "230,159,0" : "86,180,233",
                          0.7 * std::min(std::abs(cell.shade), 1.0))
            : "";
    return fmt::format("<td class='{}{}'{}>{}</td>", class_of(cell.tone), figure ? " number" : "", shade,
                       text);
}

std::string heading_html(int level, const std::string& text, const std::string& anchor) {
    return fmt::format("<h{0}{1}>{2}</h{0}>\n", level,
                       anchor.empty() ? "" : fmt::format(" id='{}'", markup_text(anchor)), markup_text(text));
}

} // namespace

HtmlPage::HtmlPage(std::string title) : title_(std::move(title)) {}

void HtmlPage::heading(const std::string& text, const std::string& anchor) {
    body_ += heading_html(2, text, anchor);
}

void HtmlPage::subheading(const std::string& text, const std::string& anchor) {
    body_ += heading_html(3, text, anchor);
}

void HtmlPage::paragraph(const std::string& text, Tone tone) {
    body_ += fmt::format("<p class='{}'>{}</p>\n", class_of(tone), markup_text(text));
}

void HtmlPage::list(const std::vector<std::string>& items) {
    body_ += "<ul>\n";
    for (const std::string& item : items) {
        body_ += fmt::format("<li>{}</li>\n", markup_text(item));
    }
    body_ += "</ul>\n";
}

void HtmlPage::listing(const std::string& text) {
    body_ += "<pre>";
    std::istringstream lines(text);
    for (std::string line; std::getline(lines, line);) {
        body_ += markup_text(line) + '\n';
    }
    body_ += "</pre>\n";
}

void HtmlPage::table(const PageTable& table) {
    std::vector<bool> figures;
    body_ += "<div class='table'><table>\n<thead><tr>";
    for (const std::string& name : table.header) {
        figures.push_back(holds_figures(table, figures.size()));
        body_ += fmt::format("<th{}>{}</th>", figures.back() ? " class='number'" : "", markup_text(name));
    }
    body_ += "</tr></thead>\n<tbody>\n";
    for (const std::vector<PageCell>& row : table.rows) {
        body_ += "<tr>";
        for (std::size_t column = 0; column < row.size(); ++column) {
            body_ += cell_html(row[column], column < figures.size() && figures[column]);
        }
        body_ += "</tr>\n";
    }
    body_ += "</tbody></table></div>\n";
}

void HtmlPage::figure(const std::string& svg) {
    body_ += "<figure>" + svg + "</figure>\n";
}

void HtmlPage::charts(const std::vector<Chart>& charts) {
    body_ += "<div class='charts'>\n";
    for (const Chart& chart : charts) {
        body_ += svg_element(chart);
    }
    body_ += "</div>\n";
}

std::string HtmlPage::html() const {
    return fmt::format(
        "<!DOCTYPE html>\n<html lang='en'>\n<head>\n<meta charset='utf-8'>\n"
        "<meta name='viewport' content='width=device-width, initial-scale=1'>\n"
        "<title>{0}</title>\n<style>{1}</style>\n</head>\n<body>\n<h1>{0}</h1>\n{2}</body>\n</html>\n",
        markup_text(title_), style, body_);
}

} // namespace driveloop
