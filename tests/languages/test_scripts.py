"""No script of the pages holds a sentence that does not go through the catalogue."""

import re

import pytest

from catalogues import extracting

COMMENT = re.compile(r"/\*\*.*?\*/|(?<![:\\])//[^\n]*", re.DOTALL)
STRING = re.compile(r'"((?:[^"\\\n]|\\.)*)"|`((?:[^`\\]|\\.)*)`')
PROSE = re.compile(r"^[A-Z][a-z]+\b(?![-/])|\b[a-z]{2,} [a-z]{2,}\b")
NOT_SHOWN = {
    *("Authorization", "Bearer ", "Enter", "Home", "End", "Vatra"),
    "Guest",  # a name that 1.0.0 stored
}


def untranslated(path):
    known = {text for message in extracting.template_of([path]) for text in (message.id, *message.id)}
    strings = (re.sub(r"\$\{.*?}", "", "".join(found)) for found in STRING.findall(COMMENT.sub("", path.read_text())))
    return [text for text in strings if PROSE.search(text) and text not in known | NOT_SHOWN]


def test_every_sentence_in_a_script_is_translated():
    found = {path.name: untranslated(path) for path in extracting.sources() if path.suffix == ".js"}
    assert "lobby.js" in found
    assert {name: texts for name, texts in found.items() if texts} == {}


@pytest.mark.parametrize("text", ['"Deal"', '"no penalties"', "`Hand ${number}`"])
def test_a_forgotten_one_is_found(tmp_path, text):
    (tmp_path / "page.js").write_text(f'h("p.faint", {{ role: "status" }}, t("Your turn."), {text});')
    assert len(untranslated(tmp_path / "page.js")) == 1
