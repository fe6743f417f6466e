"""Holds a problem's words to the catalogues: each sentence is one of theirs, and its values are in `params`."""

import json
import re
from functools import cache

from django.utils.translation import gettext, override

from catalogues import files

_PLACEHOLDER = re.compile(r"%\(\w+\)s|\{\w+}")
_CODE_POINT = "{code_point:X}"  # of a character that cannot be sent back


def check(status, headers, content):
    language = headers["Content-Language"]
    assert "Accept-Language" in headers["Vary"]
    if status < 400 or not content:
        return
    problem = json.loads(content)
    for each in problem.get("errors") or [problem]:
        values = {", ".join(map(str, it)) if isinstance(it, list) else str(it) for it in each["params"].values()}
        matches = [found for pattern in _patterns(language) if (found := pattern.fullmatch(each["detail"]))]
        assert matches, f"not from the catalogue: {each['detail']}"
        assert any(set(found.groups()) <= values for found in matches), f"a value is not in params: {each}"


@cache
def _patterns(language):
    plain = [each for each in files.read(files.po_files()[0]) if each.id and not (each.context or each.pluralizable)]
    with override(language):
        texts = [gettext(each.id) for each in plain]
    patterns = ("(.*)".join(map(re.escape, _PLACEHOLDER.split(text))) for text in texts)
    return [re.compile(each.replace(re.escape(_CODE_POINT), "[0-9A-F]+"), re.DOTALL) for each in patterns]
