from tests.support.browser_fixtures import chromium, server, visitors  # noqa: F401 (fixtures)
