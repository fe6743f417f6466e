import tomllib
from pathlib import Path

from django.apps import apps

from tests.support.stack import PROJECT


def test_the_wheel_has_every_app():
    build = tomllib.loads((PROJECT / "pyproject.toml").read_text())["tool"]["hatch"]["build"]
    ours = {app.name for app in apps.get_app_configs() if Path(app.path).parent == PROJECT}

    assert set(build["targets"]["wheel"]["packages"]) == ours
