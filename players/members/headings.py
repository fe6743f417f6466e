"""What clubs write above their columns, in English and Croatian, whatever the language of whoever imports."""

import re
from collections.abc import Iterable, Sequence
from enum import Enum

from anyascii import anyascii


class Kind(Enum):
    """Each value lists its headings, in small letters and without accents or spaces."""

    DISPLAY_NAME = "displayname imezaprikaz"
    WHOLE_NAME = (
        "fullname nameandsurname namesurname firstandlastname firstnameandlastname firstnamelastname membername "
        "playername studentname pupilname childname childsname imeiprezime imeprezime punoime punoimeiprezime "
        "imeiprezimeucenika imeiprezimeclana imeiprezimedjeteta imeiprezimeigraca"
    )
    SURNAME_FIRST = (
        "surnameandname surnamename surnamefirstname surnameandfirstname lastnamefirstname lastfirst lastandfirstname "
        "prezimeiime prezimeime prezimeiimeucenika prezimeiimeclana prezimeiimedjeteta prezimeiimeigraca"
    )
    NAME = (
        "name names firstname firstnames first givenname givennames forename forenames "
        "ime imena imeucenika imeclana imedjeteta imeigraca"
    )
    SURNAME = (
        "surname surnames lastname lastnames last familyname "
        "prezime prezimena prezimeucenika prezimeclana prezimedjeteta prezimeigraca"
    )
    USERNAME = "username usernames login korisnickoime korime"
    # These words may also be a cell's value, so they alone do not make a row a heading.
    PERSON = "member player student pupil child clan clanica igrac ucenik ucenica ucenikca dijete"
    OTHER = (
        "no nr number id class grade group year age born birthday dateofbirth email mail phone address city town note "
        "notes comment code team school gender role parent rb rbr br broj rednibroj razred odjel grupa skupina godina "
        "dob godiste datumrodenja eposta telefon mobitel adresa grad mjesto napomena kod ekipa skola spol uloga "
        "roditelj"
    )


_KINDS = {heading: kind for kind in Kind for heading in kind.value.split()}
_LONGEST = 60


def kind(cell: str) -> Kind | None:
    """Case, accents, punctuation and a remark in brackets do not count."""
    return _KINDS.get(re.sub(r"\(.*\)|[^a-z0-9]", "", anyascii(cell[:_LONGEST]).lower()))


def of_names(cells: Iterable[str]) -> dict[int, Kind]:
    """The columns whose heading surely means a name or a username, each with its kind."""
    kinds = enumerate(map(kind, cells))
    return {column: found for column, found in kinds if found and found not in (Kind.PERSON, Kind.OTHER)}


def are_surely_headings(filled: Sequence[str]) -> bool:
    """Whether the cells can be neither a title nor someone who is called Last."""
    names = len(of_names(filled))
    return names > 1 or (names == 1 and len(filled) > 1 and all(map(kind, filled)))
