"""Every text in the source is in every catalogue, and the check of that can fail."""

import pytest

from catalogues import checking, extracting, files
from vatra_service.common import languages

SCRIPT = """
/** As in t("An example"). */
export function t(text, values) {}
const line = `${t("Pass {card}", { card: tc("rank", 'Ace "high"') })} and ${list.map((each) => `${t("It's on")}`)}`;
show(...tn(
  "{count} card",
  "{count} cards",
  count(split("no")),
), other.t("Not ours"));
"""
CROATIAN = {
    "Pass {card}": "Dodaj {card}",
    'Ace "high"': "As",
    "It's on": "Počelo je",
    "{count} card": ("{count} karta", "{count} karte", "{count} karata"),
    "Seat %(seat)s": "Mjesto %(seat)s",
    "Hand %(number)s": "Dijeljenje %(number)s",
}


@pytest.fixture
def template(tmp_path):
    (tmp_path / "page.js").write_text(SCRIPT)
    (tmp_path / "code.py").write_text('gettext_lazy("Seat %(seat)s")')
    (tmp_path / "page.html").write_text("    <p>\n  {% blocktranslate %}Hand {{ number }}{% endblocktranslate %}</p>")
    return extracting.template_of(sorted(tmp_path.glob("*.*")))


@pytest.fixture
def po_file(tmp_path, template):
    path = tmp_path / "locale/hr/LC_MESSAGES/django.po"
    files.begin(path, "hr")
    for message in list(template)[1:]:
        message.string = CROATIAN[checking.forms(message.id)[0]]
    files.update(path, template)
    return path


def test_every_catalogue_is_whole_and_compiled():
    template = extracting.template_of(extracting.sources())

    faults = {file.parts[-3]: list(checking.faults(file, template)) for file in files.po_files()}

    assert "hr" in faults
    assert not any(faults.values()), "run `make messages`, translate what it lists, and run it again"


def test_the_pages_get_their_own_texts_wherever_the_calls_stand(po_file, settings):
    shipped = languages.page_words("hr")
    settings.LOCALE_PATHS = [po_file.parents[2]]

    assert "Too many requests. Try again in %(seconds)s s." not in shipped
    assert languages.page_words.__wrapped__("hr") == shipped | {
        "Pass {card}": "Dodaj {card}",
        'rank\x04Ace "high"': "As",
        "It's on": "Počelo je",
        "{count} card": ["{count} karta", "{count} karte", "{count} karata"],
    }
    assert languages.page_words("en") == {}


@pytest.mark.parametrize("call", ["t(name)", "t(`Hi ${name}`)", 't("Hi " + name)', 'tn("A card", many, 2)'])
def test_a_text_that_is_no_plain_string_is_refused(tmp_path, call):
    (tmp_path / "page.js").write_text(call)

    with pytest.raises(extracting.NotALiteral, match=r"page\.js"):
        extracting.template_of([tmp_path / "page.js"])


@pytest.mark.parametrize(
    ("right", "wrong", "fault"),
    [
        ('msgid "It\'s on"', 'msgid "It is on"', "missing: page | It's on"),
        ('"Počelo je"', '""', "untranslated: page | It's on"),
        ('msgctxt "page: rank"', '#, fuzzy\nmsgctxt "page: rank"', 'untranslated: page: rank | Ace "high"'),
        ("Dodaj {card}", "Dodaj {karta}", "other placeholders: page | Pass {card}"),
        ("Mjesto %(seat)s", "Mjesto %(seat)s 100%", "other placeholders: Seat %(seat)s"),
        ('"{count} karta"', '"Jedna karta"', "other placeholders: page | {count} card | {count} cards"),
        ('msgstr[2] "{count} karata"', "", "untranslated: page | {count} card | {count} cards"),
        ("Počelo je", "Kreće", "stale: django.mo"),
    ],
)
def test_a_fault_in_a_catalogue_is_found(po_file, template, right, wrong, fault):
    assert list(checking.faults(po_file, template)) == []

    po_file.write_text(po_file.read_text().replace(right, wrong))

    assert fault in checking.faults(po_file, template)


def test_languages_are_offered_by_their_own_names():
    assert languages.offered()[0] == ("en", "English")
    assert ("hr", "Hrvatski") in languages.offered()
