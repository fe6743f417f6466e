"""Gets the pages' scripts and styles to a phone in few round trips, with no build step.

They are served under /assets/VERSION/, where VERSION is a digest of them all. A browser can keep them for good, and
since imports are relative, a page never mixes the modules of two releases.
"""

import gzip
import hashlib
import posixpath
import re
from functools import cache
from pathlib import Path

from django.conf import settings
from django.http import HttpRequest, HttpResponse, HttpResponseNotFound
from django.http.response import HttpResponseBase

from vatra_service.api.middleware import Handler

FOLDER = Path(__file__).parent / "static/vatra"
_ROOT = "/assets/"
_TYPES = {
    ".js": "text/javascript; charset=utf-8",
    ".css": "text/css; charset=utf-8",
    ".svg": "image/svg+xml",
    ".woff2": "font/woff2",
}
# Biome's formatting puts each static import at the start of a line.
_IMPORT = re.compile(r'^(?:import |(?:import|export) [^;"]+ from )"(\.[^"]+)";', re.MULTILINE)
_DYNAMIC_IMPORT = re.compile(r'=> import\("(\.[^"]+)"\)')  # a type in a comment has no arrow


class Assets:
    """The files as they were at one moment, so that an upgrade on disk cannot change what a version means."""

    def __init__(self, folder: Path) -> None:
        paths = sorted(path for path in folder.rglob("*") if path.suffix in _TYPES and path.is_file())
        self.files = {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths}
        self.url = f"{_ROOT}{hashlib.sha256(repr(self.files).encode()).hexdigest()[:12]}/"
        self._compressed: dict[str, bytes] = {}

    def modules(self, entry: str) -> list[str]:
        """The entry and all that it imports, directly or not, then the same for each of its `import()`s in turn."""
        found = [entry]
        for module in found:
            found += [each for each in self._imports(module, _IMPORT) if each not in found]
        for later in self._imports(entry, _DYNAMIC_IMPORT):
            found += [each for each in self.modules(later) if each not in found]
        return found

    def _imports(self, module: str, pattern: re.Pattern[str]) -> list[str]:
        return [posixpath.normpath(f"{module}/../{path}") for path in pattern.findall(self.files[module].decode())]

    def style(self, sheet: str) -> str:
        """For a <style> element, where an address would be relative to the page."""
        css = self.files[f"css/{sheet}.css"].decode().replace("\r\n", "\n")  # as a browser does before it hashes it
        return css.replace('url("../', f'url("{self.url}')

    def compressed(self, name: str) -> bytes:
        if name not in self._compressed:
            self._compressed[name] = gzip.compress(self.files[name], mtime=0)
        return self._compressed[name]


@cache
def current() -> Assets:
    return Assets(FOLDER)


def for_a_page() -> Assets:
    """With DEBUG on, reloading a page shows an edit."""
    if settings.DEBUG:
        current.cache_clear()
    return current()


class AssetsMiddleware:
    """WhiteNoise can compress and version only what `collectstatic` has prepared."""

    def __init__(self, get_response: Handler) -> None:
        self.get_response = get_response
        current()  # now, beside the code of the same release

    def __call__(self, request: HttpRequest) -> HttpResponseBase:
        if not request.path.startswith(_ROOT) or request.method not in ("GET", "HEAD"):
            return self.get_response(request)
        assets = current()
        name = request.path.removeprefix(assets.url)
        if name not in assets.files:
            return HttpResponseNotFound(headers={"Cache-Control": "no-store"})
        headers = {
            "Content-Type": _TYPES[posixpath.splitext(name)[1]],
            "Cache-Control": "max-age=31536000, immutable",
            "Vary": "Accept-Encoding",
        }
        content = assets.files[name]
        if "gzip" in request.headers.get("Accept-Encoding", ""):
            content, headers["Content-Encoding"] = assets.compressed(name), "gzip"
        return HttpResponse(content, headers=headers | {"Content-Length": str(len(content))})
