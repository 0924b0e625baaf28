"""Looks over a page in another language for English words, and for words that are cut off."""

import json
import re
from functools import cache

from driver import ROOT
from turnline import languages
from words.update import read

SHOWN = """(root) => {
  const told = [...root.querySelectorAll("[aria-label], [title], [placeholder], option")].flatMap((one) => [
    ...["aria-label", "title", "placeholder"].map((name) => one.getAttribute(name) ?? ""),
    one.matches("option") ? one.textContent : "",
  ]);
  return [root.innerText, ...told].join("\\n");
}"""
CUT = """(root) => [...root.querySelectorAll("button, h1, h2, h3, nav a, label, summary, th")]
  .filter((one) => one.checkVisibility() && one.clientWidth > 1 && one.scrollWidth > one.clientWidth + 1)
  .map((one) => one.textContent)
  .concat(document.documentElement.scrollWidth > innerWidth ? ["(the page scrolls sideways)"] : [])"""


def _words(text):
    return set(re.findall(r"[^\W\d_]{3,}", re.sub(r"\{\w+\}", "", text).lower()))


def _values(words):
    return words if isinstance(words, str) else " ".join(map(_values, words.values()))


def _panel(code):
    return " ".join(
        _values(json.loads(path.read_bytes())) for path in (ROOT / "vtt_module/lang").rglob(f"{code}.json")
    )


@cache
def only_english(code):
    """The words of our messages that their translation never uses."""
    messages = [one for one in read(languages.FOLDER / f"{code}.po") if one.id]
    english = " ".join(str(one.id) for one in messages) + _panel("en")
    translated = " ".join(str(one.string).replace("\\xa0", " ") for one in messages) + _panel(code)
    return _words(english) - _words(translated)


def english_in(element, code, typed=""):
    """`typed` is what users gave, which stays as it is."""
    return _words(element.evaluate(SHOWN)) & only_english(code) - _words(typed)


def cut_in(element):
    return element.evaluate(CUT)
