"""What clubs write above their columns, in English and Croatian, whatever the language of whoever imports."""

import re
from collections.abc import Iterable
from enum import Enum

from anyascii import anyascii


class Kind(Enum):
    """Each value lists its headings, in small letters and without accents or spaces."""

    WHOLE_NAME = "fullname displayname nameandsurname firstandlastname imeiprezime imeprezime punoime imezaprikaz"
    SURNAME_FIRST = "surnameandname surnamename surnamefirstname lastnamefirstname lastfirst prezimeiime prezimeime"
    NAME = "name names firstname firstnames first givenname forename ime imena"
    SURNAME = "surname surnames lastname last familyname prezime prezimena"
    USERNAME = "username login korisnickoime korime"
    CLASS = "class classname razred odjel razredniodjel razrediodjel"
    PERSON = "member player student pupil child clan clanica igrac ucenik ucenica ucenikca dijete"  # or a cell's value
    OTHER = "nr id age grade group email phone parent note rb rbr br dob grupa eposta telefon roditelj napomena"


_KINDS = {heading: kind for kind in Kind for heading in kind.value.split()}
_IGNORED = re.compile(r"^(member|player|student|pupil|child)('?s)? (?=\w*name)| (ucenika|clana|djeteta|igraca)\b|\W|_")


def kinds(cells: Iterable[str]) -> dict[int, Kind]:
    """By column. Case, accents and punctuation do not count, but every word does: “Name (parent)” is unknown."""
    plain = (_IGNORED.sub("", anyascii(cell[:60]).lower()) for cell in cells)
    return {column: _KINDS[heading] for column, heading in enumerate(plain) if heading in _KINDS}


def of_names(found: dict[int, Kind]) -> dict[int, Kind]:
    return {column: kind for column, kind in found.items() if kind not in (Kind.CLASS, Kind.OTHER)}


def name_someone(cells: Iterable[str]) -> bool:
    return any(kind is not Kind.PERSON for kind in of_names(kinds(cells)).values())


def are_certain(cells: Iterable[str]) -> bool:
    """Whether the cells can be neither a title nor someone who is called Last."""
    found = set(kinds(cells).values())
    return len(found) > 1 and found != {Kind.CLASS, Kind.OTHER}
