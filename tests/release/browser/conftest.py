from tests.support.browser_fixtures import chromium, own_server, server, sql, visitors  # noqa: F401 (fixtures)
