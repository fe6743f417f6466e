"""Each setting has one spelling, in any letter case, and any other gets an error that names the setting."""

import os

import pytest
from django.core.exceptions import ImproperlyConfigured

from vatra_service import environment

READERS = {
    "DEBUG": lambda: environment.switch("DEBUG", default=False),
    "VATRA_THROTTLE": lambda: environment.switch("VATRA_THROTTLE", default=True),
    "ALLOWED_HOSTS": lambda: environment.comma_separated("ALLOWED_HOSTS"),
    "VATRA_CORS_ORIGINS": lambda: environment.origins("VATRA_CORS_ORIGINS"),
    "VATRA_TIME_ZONE": lambda: environment.time_zone("VATRA_TIME_ZONE"),
    "REDIS_URL": environment.redis_url,
    "DATABASE_URL": environment.database,
}


@pytest.fixture
def read(monkeypatch):
    def with_value(name, value):
        monkeypatch.setenv(name, value)
        return READERS[name]()

    return with_value


@pytest.fixture
def read_file(monkeypatch, tmp_path):
    def with_text(text):
        (tmp_path / "settings").write_bytes(text.encode())
        monkeypatch.setattr(os, "environ", {"FILE": str(tmp_path / "settings"), "SET": "before"})
        environment.read_file("FILE")
        return {name: value for name, value in os.environ.items() if name != "FILE"}

    return with_text


@pytest.mark.parametrize(
    ("name", "value", "meaning"),
    [
        ("DEBUG", "on", True),
        ("DEBUG", "On", True),
        ("DEBUG", "", False),
        ("VATRA_TIME_ZONE", "europe/zagreb", "Europe/Zagreb"),
        ("VATRA_THROTTLE", "off", False),
        ("VATRA_THROTTLE", "", True),
        ("ALLOWED_HOSTS", "a.example, b.example", ["a.example", "b.example"]),
        ("VATRA_CORS_ORIGINS", "https://a.example:8443,*", ["https://a.example:8443", "*"]),
        ("VATRA_TIME_ZONE", "America/New_York", "America/New_York"),
        ("REDIS_URL", "rediss://host/0", "rediss://host/0?ssl_cert_reqs=required&ssl_check_hostname=true"),
        ("REDIS_URL", "rediss://host?ssl_cert_reqs=none", "rediss://host?ssl_cert_reqs=none&ssl_check_hostname=false"),
    ],
)
def test_the_documented_spelling_is_read(read, name, value, meaning):
    assert read(name, value) == meaning


@pytest.mark.parametrize(
    ("name", "value", "advice"),
    [
        *(("DEBUG", value, "on or off") for value in ("true", "False", "1", "0", "yes")),
        ("ALLOWED_HOSTS", "a.example b.example", "commas"),
        ("VATRA_CORS_ORIGINS", "https://a.example https://b.example", "commas"),
        ("VATRA_CORS_ORIGINS", "https://a.example/", "no slash"),
        ("VATRA_TIME_ZONE", "america/new york", "such as Europe/Zagreb"),
        ("REDIS_URL", "rediss://host?ssl_cert_reqs=CERT_NONE", "required, optional or none"),
        ("REDIS_URL", "rediss://host?ssl_check_hostname=0", "true or false"),
        ("DATABASE_URL", "postgresql://host/vatra?prepare_threshold=off", "a whole number, or None"),
    ],
)
def test_another_spelling_is_refused(read, name, value, advice):
    with pytest.raises(ImproperlyConfigured, match=f"^{name}.*{advice}"):
        read(name, value)


@pytest.mark.parametrize("scheme", ["postgresql", "postgres"])
@pytest.mark.parametrize(("typed", "threshold"), [("2", 2), ("None", None)])
def test_a_postgresql_url_keeps_its_password_and_options(read, scheme, typed, threshold):
    found = read("DATABASE_URL", f"{scheme}://ana:p%40ss@host:5433/club?sslmode=require&prepare_threshold={typed}")

    parts = [found[part] for part in ("USER", "PASSWORD", "HOST", "PORT", "NAME")]
    assert parts == ["ana", "p@ss", "host", 5433, "club"]
    assert (found["OPTIONS"]["sslmode"], found["OPTIONS"]["prepare_threshold"]) == ("require", threshold)


def test_sqlite_is_in_the_data_folder_unless_a_url_names_a_file(read, monkeypatch, tmp_path):
    monkeypatch.setenv("VATRA_DATA_DIR", str(tmp_path))

    assert read("DATABASE_URL", "")["NAME"] == tmp_path / "vatra.sqlite3"
    assert read("DATABASE_URL", "sqlite:////srv/club.sqlite3")["NAME"] == "/srv/club.sqlite3"


def test_a_file_of_settings_may_have_comments_and_quotes_and_the_environment_wins(read_file):
    text = '\ufeff# The club\r\n\r\nA = "a b"  # ours\r\nB=${A}#1\nEMPTY=\nSET=after'

    assert read_file(text) == {"A": "a b", "B": "${A}#1", "EMPTY": "", "SET": "before"}


@pytest.mark.parametrize("line", ["SECRET_KEY hunter2", "hunter2", "=hunter2", 'SECRET_KEY="hunter2\nmore"'])
def test_a_bad_line_is_named_by_its_number_alone(read_file, line):
    with pytest.raises(ImproperlyConfigured, match=r"^Line 3 of \S+ must read NAME=value.$"):
        read_file(f"A=1\n\n{line}\n")
