"""People in Chromium. A console error, an uncaught exception or a CSP violation on any page fails its test."""

import json
import re

from tests.support.api import Api, over_http

PHONE = {"width": 360, "height": 680}
# Not being localhost, this name makes the pages an insecure context, as they are on a home network.
HOME_NETWORK_HOST = "vatra.test"
CHROMIUM_FLAGS = [
    f"--host-resolver-rules=MAP {HOME_NETWORK_HOST} 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    "--no-proxy-server",
    "--disable-background-networking",
    "--disable-component-update",
]
_REPORT_CSP = "addEventListener('securitypolicyviolation', (event) => console.error('CSP', event.violatedDirective))"


class Visitors:
    def __init__(self, chromium, url):
        self.chromium, self.url = chromium, url
        self.api = Api(over_http(url))
        self._contexts, self._errors, self._expected = [], [], []

    def arrive(self, path="/", signed_in_as=None, **options):
        """A page in a browser of its own. `signed_in_as` is an `Api` with a token."""
        if signed_in_as:
            session = json.dumps({"token": signed_in_as.token, "player": signed_in_as.player})
            stored = {
                "origin": options.get("base_url", self.url),
                "localStorage": [{"name": "vatra.session", "value": session}],
            }
            options["storage_state"] = {"cookies": [], "origins": [stored]}
        context = self.chromium.new_context(**{"base_url": self.url, "viewport": PHONE} | options)
        self._contexts.append(context)
        context.set_default_timeout(20_000)
        context.add_init_script(_REPORT_CSP)
        context.on(
            "console",
            lambda message: (
                message.type == "error" and self._errors.append(f"{message.text} {message.location['url']}")
            ),
        )
        context.on("weberror", lambda failure: self._errors.append(f"Uncaught {failure.error}"))
        page = context.new_page()
        page.goto(path)
        return page

    def api_of(self, page):
        """Whoever is signed in on the page."""
        return Api(self.api.send, **json.loads(page.evaluate("localStorage.getItem('vatra.session')")))

    def expect_failed_request(self, pattern):
        """Chromium logs each refused or dropped request as an error, so a test that causes one must say so."""
        self._expected.append(f"Failed to load resource.*(?:{pattern})")

    def leave(self):
        errors = [error for error in self._errors if not any(re.match(pattern, error) for pattern in self._expected)]
        for context in self._contexts:
            context.close()
        assert not errors, errors
