import json

from django.core.management import call_command

from tests.support.stack import PROJECT


def test_the_kept_openapi_document_is_current(tmp_path):
    call_command("spectacular", format="openapi-json", file=tmp_path / "openapi.json")

    kept, current = (json.loads((folder / "openapi.json").read_text()) for folder in (PROJECT / "docs", tmp_path))

    assert kept == current, "docs/openapi.json is stale: run `make openapi`"
