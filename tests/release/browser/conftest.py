from tests.support.browser_fixtures import chromium, server, sql, visitors  # noqa: F401 (fixtures)
