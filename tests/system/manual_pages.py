"""Takes the manual's Markdown apart: its blocks of code, the commands in them, and the code within sentences."""

import re
from dataclasses import dataclass

from support import ROOT

PAGES = ["README.md", *sorted(f"docs/{path.name}" for path in (ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(r"^```(\w*)\n(.*?)^```$|(?<=\n\n)((?: {4}[^\n]*\n|\n(?= {4}))+)", re.M | re.S)
# A block that names no language is taken for commands, so that none can be overlooked.
SHELL = ("", "sh", "bash")
# Within a sentence, only these begin a command.
PROGRAMS = re.compile(r"(\w+=\S+ )*(driveloop|test_\w+|sudo|cmake|cpack|ctest|hostname|"
                      r"\S*python3|(build|tools|tests)/\S+) ")
# Commands that are typed once, apart from their pages.
BUILDING = re.compile(r"tools/dev (?!test$|lint$)[a-z]+|git clone .*|cmake .*"
                      r"|~/\.local/bin/.*|tools/check_install\.sh .*")
RELEASING = re.compile(r"tools/reference/pages\.py|tests/release/keep\.py")
PACKING = re.compile(r"cpack .*|sudo apt install \S+\.deb")
SYSTEM_WIDE = re.compile(r"sudo apt install [a-z0-9+ -]+")


@dataclass
class Command:
    text: str
    comment: str = ""
    in_sentence: bool = False


def text_of(page):
    return (ROOT / page).read_text(encoding="utf-8")


def blocks(page):
    """Each as (language, text)."""
    return [(found[1] or "", found[2] if found[3] is None else found[3]) for found in BLOCK.finditer(text_of(page))]


def prose(page):
    return BLOCK.sub("", text_of(page))


def spans(page):
    return list(dict.fromkeys(" ".join(span.split()) for span in re.findall(r"`([^`]+)`", prose(page))))


def commands_in(block):
    found = []
    for line in re.sub(r"\s*\\\n\s*", " ", block).splitlines():
        text, _, comment = line.strip().partition(" # ")
        if text and not text.startswith("#"):
            found.append(Command(text.strip(), comment))
    return found


def command_groups(page):
    """The commands of each block, and then each further command within a sentence as a group of its own."""
    groups = [commands_in(text) for language, text in blocks(page) if language in SHELL]
    shown = {command.text for group in groups for command in group}
    return groups + [[Command(span, in_sentence=True)] for span in spans(page)
                     if PROGRAMS.match(span) and span not in shown]


def commands_like(pattern):
    """Those of the whole manual, in groups as they stand, and each once."""
    found, seen = [], set()
    for page in PAGES:
        for group in command_groups(page):
            found.append([each for each in group if pattern.fullmatch(each.text) and each.text not in seen])
            seen.update(each.text for each in group)
    return [group for group in found if group]
