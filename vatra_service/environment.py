"""Reads the operator's settings, and explains a bad one in a line."""

import os
import re
import warnings
from pathlib import Path
from typing import Any, cast
from urllib.parse import parse_qsl, urlencode, urlsplit

import environ
from django.core.exceptions import ImproperlyConfigured
from django.utils.functional import SimpleLazyObject
from dotenv.parser import parse_stream

from vatra_service import private_files
from vatra_service.common import zones

CHECKOUT = Path(__file__).resolve().parent.parent
_SWITCH = {"on": True, "true": True, "yes": True, "1": True, "off": False, "false": False, "no": False, "0": False}


def read_file(name: str) -> None:
    """Of the file that this setting names. What the environment has already stands."""
    if not (path := text(name)):
        return
    try:
        with Path(path).expanduser().open(encoding="utf-8-sig") as file:
            lines = list(parse_stream(file))
    except (OSError, UnicodeError) as error:
        raise ImproperlyConfigured(
            f"{name}: cannot read {path} ({getattr(error, 'strerror', 'not UTF-8')})."
        ) from error
    for line in lines:
        if line.error or (line.key and line.value is None):
            # The line is not repeated: it may hold a password.
            raise ImproperlyConfigured(f"Line {line.original.line} of {path} must read NAME=value.")
        if line.key:
            os.environ.setdefault(line.key, line.value or "")


def unread_file() -> Path | None:
    """The checkout's `.env`, if the operator has named no file of settings."""
    path = CHECKOUT / ".env"
    return path if "VATRA_ENV_FILE" not in os.environ and path.is_file() else None


def names_a_database() -> bool:
    return bool(text("DATABASE_URL") or text("VATRA_DATA_DIR"))


def database_is_in_doubt() -> bool:
    """The default database would be used, although an unread `.env` is for another one."""
    if names_a_database() or not (path := unread_file()):
        return False
    try:
        with path.open(encoding="utf-8-sig") as file:
            names = {line.key for line in parse_stream(file) if line.value}
    except (OSError, UnicodeError):
        return True
    return bool(names & {"DATABASE_URL", "VATRA_DATA_DIR", "POSTGRES_PASSWORD"})


def text(name: str) -> str:
    return os.environ.get(name, "").strip()


def words(name: str) -> list[str]:
    return text(name).replace(",", " ").split()


def switch(name: str, default: bool) -> bool:
    value = text(name).lower()
    if value and value not in _SWITCH:
        raise ImproperlyConfigured(f"{name} must be on or off, not {value!r}.")
    return _SWITCH.get(value, default)


def number(name: str, default: int, most: int, least: int = 0) -> int:
    value = text(name) or str(default)
    if value not in map(str, range(least, most + 1)):
        raise ImproperlyConfigured(f"{name} must be a whole number from {least} to {most}, not {value!r}.")
    return int(value)


def time_zone(name: str) -> str:
    if not (value := text(name)):
        return ""
    if zone := zones.named(value):
        return zone.key
    raise ImproperlyConfigured(f"{name} must be a time zone such as Europe/Zagreb, not {value!r}.")


def proxies(name: str, https: bool) -> int:
    """Vatra speaks no TLS itself, so a site on HTTPS has a proxy. Uncounted, it would be every caller's address."""
    count = number(name, default=int(https), most=9)
    if https and not count:
        raise ImproperlyConfigured(
            f"{name} cannot be 0 with VATRA_HTTPS or an https VATRA_PUBLIC_URL, as all callers would share the "
            "proxy's rate limits. Remove it, or set it to the number of proxies."
        )
    return count


def origins(name: str) -> list[str]:
    listed = [origin.removesuffix("/") for origin in words(name)]
    for origin in listed:
        if origin != "*" and not re.fullmatch(r"[a-z][a-z0-9+.-]*://[^/?#]+", origin):
            raise ImproperlyConfigured(f"{name} takes origins such as https://example.org, or *, not {origin!r}.")
    return listed


def url(name: str, *schemes: str) -> str:
    value = text(name)
    try:
        parts = urlsplit(value)
        # A database may be a file or a local socket, which have no host.
        place = parts.hostname or (parts.path if name == "DATABASE_URL" else "")
        valid = parts.scheme in schemes and bool(place) and parts.port != 0
    except ValueError:
        valid = False
    if value and not valid:
        # The value is not repeated: it may hold a password.
        raise ImproperlyConfigured(f"{name} must be a URL such as {schemes[0]}://host:port.")
    return value


def redis_url() -> str:
    """With its checks spelled out as both redis-py and Celery read them. Left to itself, Celery would make none."""
    address = url("REDIS_URL", "redis", "rediss")
    parts = urlsplit(address)
    if parts.scheme != "rediss":
        return address
    query = dict(parse_qsl(parts.query))
    checks = query["ssl_cert_reqs"] = query.get("ssl_cert_reqs", "required").lower().removeprefix("cert_")
    if checks not in ("required", "optional", "none"):
        raise ImproperlyConfigured("REDIS_URL's ssl_cert_reqs must be required, optional or none.")
    names_too = _SWITCH.get(query.get("ssl_check_hostname", "").lower(), checks != "none")
    query["ssl_check_hostname"] = str(names_too).lower()
    return parts._replace(query=urlencode(query)).geturl()


def data_dir() -> Path:
    in_checkout = (CHECKOUT / "manage.py").exists()
    default = CHECKOUT / "data" if in_checkout else Path.home() / ".local/share/vatra"
    return Path(text("VATRA_DATA_DIR") or default).expanduser().absolute()


def database() -> dict[str, Any]:
    address = url("DATABASE_URL", "postgresql", "postgres", "sqlite")
    with warnings.catch_warnings(action="ignore"):
        config: dict[str, Any] = environ.Env.db_url_config(address) if address else {}
    if not config:
        config = {"ENGINE": "django.db.backends.sqlite3", "NAME": data_dir() / "vatra.sqlite3"}
    if "sqlite" in config["ENGINE"]:
        options = {
            # Without the last, macOS leaves a commit in the disk's own cache.
            "init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL; PRAGMA fullfsync=ON",
            "transaction_mode": "IMMEDIATE",
            "timeout": 5,
        }
    elif not config["NAME"]:
        raise ImproperlyConfigured("DATABASE_URL must end with the database's name, as in postgresql://host/vatra.")
    else:
        options = {
            "server_side_binding": True,
            "connect_timeout": 2,
            # A server that vanishes without a word is noticed in seconds, not in TCP's own quarter of an hour.
            "tcp_user_timeout": 5000,
            "keepalives_idle": 5,
            "keepalives_interval": 1,
            "keepalives_count": 3,
        }
        _read_prepare_threshold(config.get("OPTIONS", {}))
    # Connections are few, and kept. A cursor that outlives its transaction would be lost behind a pooler.
    kept = {"CONN_MAX_AGE": None, "DISABLE_SERVER_SIDE_CURSORS": True}
    return config | kept | {"OPTIONS": options | config.get("OPTIONS", {})}


def _read_prepare_threshold(options: dict[str, Any]) -> None:
    threshold = options.get("prepare_threshold", 0)
    if str(threshold).lower() in ("none", "null", "off"):
        options["prepare_threshold"] = None
    elif not isinstance(threshold, int):
        raise ImproperlyConfigured("DATABASE_URL's prepare_threshold must be a whole number, or None.")


def secret_key(database_engine: str) -> str:
    if key := text("SECRET_KEY"):
        return key
    if "sqlite" not in database_engine:
        raise ImproperlyConfigured("SECRET_KEY must be set with PostgreSQL, to the same long random text everywhere.")
    # Lazy, so that a command that signs nothing makes no data folder.
    return cast(str, SimpleLazyObject(_generated_key))


def _generated_key() -> str:
    try:
        return private_files.secret_key(data_dir() / "secret_key")
    except OSError as error:
        raise ImproperlyConfigured(f"VATRA_DATA_DIR: cannot write in {data_dir()} ({error.strerror}).") from error
