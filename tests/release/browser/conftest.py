from tests.support.browser_fixtures import chromium, own_server, policy, server, sql, visitors  # noqa: F401 (fixtures)
