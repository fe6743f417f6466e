from tests.support.commits import real_commits  # noqa: F401 (a fixture)
