"""The core's messages name options as the command does. Here they become keywords."""

from __future__ import annotations

import re

from . import _core

# What the core does not list among its options.
FILE_OPTIONS = {
    "sep": "A file's separator: a character, tab or space (default: found from the file)",
    "decimal": "point or comma (default: found from the file)",
    "encoding": "Such as windows-1252 or utf-16 (default: utf-8)",
    "sheet": "A workbook's sheet, by name or number (default: the first)",
    "na": "Further missing values, such as -99 or Undetermined: one, or a list",
}

_LETTERS = {"-s": "stat", "-f": "formula", "-B": "resamples", "-n": "n"}
_WORD = r"\w(?:[\w,.:-]*\w)?"
# The first alternative passes over the user's own text.
_MENTION = rf"(?<!\w)'[^']*'|(?<![^\s(])(--[a-z][a-z-]*|-[sfBn]\b)(?: ('[^']*'|{_WORD}))?"
_GRAMMAR = {"a", "and", "are", "as", "for", "in", "is", "of", "or", "the", "to", "where", "with"}


def with_keywords(message: str) -> str:
    """Turns --test-stat rank into test_stat="rank", and --exact into exact=True."""
    return re.sub(_MENTION, _as_keyword, message) if "-" in message else message


def _as_keyword(mention: re.Match[str]) -> str:
    option, word = mention.groups("")
    name = _LETTERS.get(option, option[2:].replace("-", "_"))
    options = {keyword: (value, text) for keyword, value, text in _core.options("")}
    options |= {each: ("TEXT", text) for each, text in FILE_OPTIONS.items()}
    options |= dict.fromkeys(("stat", "formula", "samples"), ("TEXT", ""))
    if name not in options:
        return mention[0]
    takes_value, help_text = options[name]
    if not takes_value:
        return f"{name}=True {word}".rstrip()
    if word.startswith("'") or word.isupper() or re.fullmatch(r"[\d.e-]+", word):
        return f"{name}={word}"
    is_choice = word.partition(":")[0] in set(re.findall(r"[\w-]+", help_text)) - _GRAMMAR
    return f'{name}="{word}"' if is_choice or "," in word else f"{name}= {word}".rstrip()
