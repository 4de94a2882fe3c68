#include "tools/plot/chart.h"
#include "tools/report/html_page.h"

#include "tests/support/bad_input.h"

#include <cmath>

namespace driveloop {
namespace {

using testing::DoubleEq;
using testing::Pointwise;

TEST(Chart, TicksAreRoundAndEncloseTheData) {
    EXPECT_THAT(nice_ticks(-3, 97), Pointwise(DoubleEq(), {-20, 0, 20, 40, 60, 80, 100}));
    EXPECT_THAT(nice_ticks(0.1, 0.7), Pointwise(DoubleEq(), {0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7}));
    EXPECT_THAT(nice_ticks(0, 0), Pointwise(DoubleEq(), {-1.0, -0.5, 0.0, 0.5, 1.0}));
}

TEST(Chart, EscapesTextAndLeavesGaps) {
    const Chart chart{"a < b", "x", "y", {{"R&D\x01", {{0, 0}, {1, 1}, {2, std::nan("")}, {4, 0}}}}};
    EXPECT_THAT(svg_sheet("caf\xe9", {chart, Chart{}}),
                says(">café<", ">a &lt; b<", ">R&amp;D <", "d='M76.0 314.0L177.0 34.0M480.0 314.0'"));
}

TEST(HtmlPage, KeepsAllTextAsText) {
    const std::string text = "<b a='1'>";
    PageCell linked(text);
    linked.link = text;
    HtmlPage page(text);
    page.heading(text, text);
    page.paragraph(text);
    page.list({text});
    page.listing(text + "\n  two");
    page.table({{text, "mass"}, {{linked, "12 kg"}}});
    page.charts({{text, text, text, {{text, {{0, 0}, {1, 1}}}}}});
    EXPECT_THAT(page.html(), testing::Not(testing::HasSubstr("<b ")));
    EXPECT_THAT(page.html(), says("<h1>&lt;b a=&#39;1&#39;&gt;</h1>", "\n  two\n</pre>", "number'>12 kg<"));
}

} // namespace
} // namespace driveloop
