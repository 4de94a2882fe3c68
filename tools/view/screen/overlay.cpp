#include "tools/view/screen/overlay.h"

#include "io/text/strings.h"
#include "rt_core/lesson/lesson_settings.h"
#include "rt_core/signals/fault.h"
#include "tools/view/playback.h"
#include "tools/view/screen/pen.h"
#include "tools/view/stage.h"

#include <fmt/core.h>

namespace driveloop {
namespace {

constexpr double height = 720;
constexpr double below_prompts = 130;

using KeyList = std::vector<std::pair<const char*, const char*>>;

/// A card with a coloured edge, whose top's middle is at `top`. Gives its lower edge.
double draw_card(const Pen& pen, PlanPoint top, const std::string& text, const TextStyle& style, ImU32 edge) {
    const auto [width, depth] = pen.measure(text, style);
    const PlanBox area{{top.x - width / 2 - 22, top.y}, {top.x + width / 2 + 18, top.y + depth + 22}};
    pen.box(area, ink::card, 8);
    pen.box({{area.low.x + 6, top.y + 8}, {area.low.x + 10, area.high.y - 8}}, edge, 2);
    pen.text({top.x, top.y + 11}, text, style, {0.5, 0});
    return area.high.y;
}

/// Gives its lower edge.
double draw_briefing(const Pen& pen, double width, const LessonSettings& lesson) {
    // The file's own line breaks are kept only between paragraphs.
    const std::string text =
        replaced(replaced(replaced(trimmed(lesson.briefing), "\n\n", "\r"), "\n", " "), "\r", "\n\n");
    TextStyle style{20, ink::white, Face::plain, std::min(700.0, width - 100)};
    while (style.size > 10 && pen.measure(text, style).y > 400) {
        style.size -= 1;
    }
    const double left = (width - style.wrap) / 2;
    const double bottom = 186 + pen.measure(text, style).y;
    pen.box({{left - 28, 110}, {width - left + 28, bottom + 52}}, IM_COL32(14, 18, 24, 242), 12);
    pen.text({left, 132}, lesson.title, {28, ink::blue, Face::bold}, {0, 0});
    pen.text({left, 178}, text, style, {0, 0});
    pen.text({left, bottom + 14}, "Tab closes this, and opens it again.", {16, ink::grey}, {0, 0});
    return bottom + 52;
}

void draw_help(const Pen& pen, double width, bool recording) {
    const KeyList driving{{"↑  ↓", "Throttle, brake"},
                          {"←  →", "Steer"},
                          {"Space", "Full brake"},
                          {"Shift", "Clutch"},
                          {"D  N  R  P", "Selector"},
                          {"A  Z", "Gear up, down"},
                          {"H", "Parking brake"},
                          {"+  −", "Retarder"},
                          {"B", "Engine brake"},
                          {"L  G", "Differential locks, low range"},
                          {"I  S", "Ignition, starter"},
                          {"Enter", "Arm after a fault"},
                          {"E  K", "Engage, park the platform"}};
    const KeyList playing{{"Space", "Play or pause"},
                          {"←  →", "5 s back, on"},
                          {"↑  ↓", "Faster, slower"},
                          {"Home", "Back to the start"}};
    const KeyList looking{{"C", "Next camera"},
                          {",  .", "Look left, right"},
                          {"Drag", "Look round"},
                          {"Wheel", "Nearer, farther"},
                          {"Right drag", "Slide the free camera"},
                          {"M", "Mirrors"},
                          {"F", "Tyre forces"},
                          {"Tab", "Briefing"},
                          {"F11", "Full screen"},
                          {"F12", "Screenshot"},
                          {"F1", "Close this"},
                          {"Q", "Quit"}};
    pen.box({{width / 2 - 440, 130}, {width / 2 + 440, 560}}, IM_COL32(14, 18, 24, 242), 12);
    for (const auto& [list, left] :
         {std::pair{recording ? &playing : &driving, width / 2 - 410}, {&looking, width / 2 + 50}}) {
        double y = 164;
        for (const auto& [keys, meaning] : *list) {
            pen.text({left, y}, keys, {20, ink::blue, Face::bold}, {0, 0.5});
            pen.text({left + 135, y}, meaning, {}, {0, 0.5});
            y += 30;
        }
    }
}

std::string clock_text(double time) {
    const auto tenths = std::llround(10 * time);
    return fmt::format("{}:{:02}.{}", tenths / 600, tenths / 10 % 60, tenths % 10);
}

/// Why the vehicle does not answer, and what to do.
std::string trouble_of(const Stage& stage, bool may_drive) {
    const auto fault = static_cast<Fault>(std::clamp(stage.signal("safety.fault"), 0.0, 255.0));
    if (fault == Fault::none || fault == Fault::exiting) {
        return "";
    }
    const bool can_arm = may_drive && fault != Fault::non_finite_state;
    return fmt::format("Stopped: {}.{}", describe(fault),
                       can_arm ? " Release the throttle and press Enter." : "");
}

/// The entry that a signal's value picks; null if there is none.
template <typename Entry>
const Entry* entry_at(const std::vector<Entry>& entries, double index) {
    return index >= 0 && index < static_cast<double>(entries.size())
               ? &entries[static_cast<std::size_t>(index)]
               : nullptr;
}

} // namespace

void Overlay::begin_run(bool may_drive) {
    may_drive_ = may_drive;
    briefing_.reset();
    if (may_drive) {
        announce("F1 lists the keys.");
    }
}

void Overlay::announce(std::string text) {
    notice_ = std::move(text);
    notice_left_ = 6;
}

double Overlay::draw_lesson(const Pen& pen, double width, const Stage& stage, bool live) {
    const LessonSettings& lesson = *stage.lesson();
    const double goal = std::min(stage.signal("lesson.goal"), static_cast<double>(lesson.goals.size()));
    const std::string progress = fmt::format("Step {:.0f} of {}    Score {:.0f}", goal, lesson.goals.size(),
                                             stage.signal("lesson.score"));
    const TextStyle title{18, ink::white, Face::bold, 0.2 * width};
    const TextStyle small{17, ink::grey};
    const PlanPoint size = pen.measure(lesson.title, title);
    pen.box({{14, 14}, {42 + std::max(size.x, pen.measure(progress, small).x), 56 + size.y}}, ink::card, 8);
    pen.text({28, 23}, lesson.title, title, {0, 0});
    pen.text({28, 29 + size.y}, progress, small, {0, 0});

    if (const LessonPrompt* prompt = entry_at(lesson.prompts, stage.signal("lesson.prompt"));
        prompt != nullptr && !prompt->text.empty()) {
        constexpr std::array edges{ink::blue, ink::amber, ink::green, ink::red};
        const ImU32 edge = edges.at(static_cast<std::size_t>(prompt->kind));
        draw_card(pen, {width / 2, 14}, prompt->text,
                  {20, edge == ink::blue ? ink::white : edge, Face::plain, 0.44 * width}, edge);
    }
    // It gives way to the road as soon as the driver sets about the task.
    if (!briefing_ && (!live || goal > 1 || stage.signal("driver.throttle") > 0.05 ||
                       (stage.signal("body.speed") > 0.5 && stage.signal("station.frozen") == 0))) {
        briefing_ = false;
    }
    briefing_shown_ = briefing_.value_or(true);
    return briefing_shown_ ? draw_briefing(pen, width, lesson) + 10 : below_prompts;
}

void Overlay::draw_time_bar(const Pen& pen, double width, Playback& playback) {
    const double y = height - time_bar_height / 2;
    const double from = 130;
    const double to = width - 150;
    const PlanPoint mouse = pen.mouse();
    const bool clicked = ImGui::IsMouseClicked(0) && mouse.y > height - time_bar_height;
    if (clicked && mouse.x < 50) {
        playback.play_or_pause();
    }
    scrubbing_ = (clicked && mouse.x >= 50) || (scrubbing_ && ImGui::IsMouseDown(0));
    if (scrubbing_) {
        playback.seek(playback.length() * (mouse.x - from) / (to - from));
    }
    pen.box({{0, height - time_bar_height}, {width, height}}, ink::card, 0);
    if (playback.running()) {
        pen.box({{19, y - 8}, {24, y + 8}}, ink::white, 1);
        pen.box({{29, y - 8}, {34, y + 8}}, ink::white, 1);
    } else {
        pen.triangle({20, y - 9}, {36, y}, {20, y + 9}, ink::white);
    }
    const double now = blend(from, to, playback.time() / std::max(playback.length(), 1e-3));
    pen.box({{from, y - 3}, {to, y + 3}}, ink::faint, 3);
    pen.box({{from, y - 3}, {now, y + 3}}, ink::blue, 3);
    pen.disc({now, y}, 8, ink::white);
    pen.text({from - 16, y}, clock_text(playback.time()), {18}, {1, 0.5});
    pen.text({to + 16, y}, fmt::format("{}   ×{:g}", clock_text(playback.length()), playback.speed),
             {18, ink::grey}, {0, 0.5});
}

void Overlay::draw(const Pen& pen, double width, const Stage* stage, const std::string& banner,
                   Playback* playback, bool live, double elapsed) {
    double top = below_prompts;
    std::string line = banner;
    briefing_shown_ = false;
    if (stage == nullptr) {
        pen.box({{0, 0}, {width, height}}, IM_COL32(16, 22, 30, 255), 0);
        pen.text({width / 2, 290}, "Driveloop", {56, ink::blue, Face::bold});
        line = line.empty() ? "Waiting for a run to begin" : line;
        top = 350;
    } else if (line.empty() && stage->signal("station.frozen") != 0) {
        line = "Frozen";
    }
    if (stage != nullptr && stage->lesson() != nullptr) {
        top = draw_lesson(pen, width, *stage, live);
    }
    if (!line.empty()) {
        top =
            draw_card(pen, {width / 2, top}, line, {26, ink::white, Face::bold, 0.6 * width}, ink::blue) + 10;
    }
    if (const std::string trouble = stage != nullptr ? trouble_of(*stage, may_drive_) : "";
        !trouble.empty()) {
        top = draw_card(pen, {width / 2, top}, trouble, {20, ink::amber, Face::plain, 0.6 * width},
                        ink::amber) +
              10;
    }
    if (notice_left_ -= elapsed; notice_left_ > 0) {
        draw_card(pen, {width / 2, top}, notice_, {18, ink::white, Face::plain, 0.6 * width}, ink::grey);
    }
    if (playback != nullptr) {
        draw_time_bar(pen, width, *playback);
    }
    if (help_) {
        draw_help(pen, width, playback != nullptr);
    }
}

} // namespace driveloop
