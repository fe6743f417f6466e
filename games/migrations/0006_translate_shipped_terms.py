from importlib import import_module
from typing import Any

from django.conf import settings
from django.db import migrations
from django.utils.translation import override, pgettext

PLANS = import_module("games.migrations.0002_shipped_plans").PLANS
SUITS = ("spades", "hearts", "diamonds", "clubs")


def translate_unedited(apps: Any, schema_editor: Any) -> None:
    """Plans need nothing stored: the catalogues translate their unedited texts as they are read."""
    database = schema_editor and schema_editor.connection
    if (
        database
        and database.vendor == "postgresql"
        and database.connection.info.parameter_status("server_encoding") != "UTF8"
    ):
        return  # it could not hold them
    for plan in PLANS:
        copies = apps.get_model("games", "Terms").objects.filter(plan_id=plan["slug"])
        for texts in list(copies.values(*SUITS).distinct()):
            if unedited := {suit: text for suit, text in texts.items() if text == plan[suit]}:
                translations = {code: _in(code, unedited) for code, _ in settings.LANGUAGES if code != "en"}
                copies.filter(**texts).update(translations=translations)


def _in(language: str, texts: dict[str, str]) -> dict[str, str]:
    with override(language):
        return {suit: pgettext("plan", text) for suit, text in texts.items()}


class Migration(migrations.Migration):
    dependencies = [("games", "0005_languages")]

    operations = [migrations.RunPython(translate_unedited, migrations.RunPython.noop)]
