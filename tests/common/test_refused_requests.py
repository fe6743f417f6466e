"""What Django's middleware refuses before any view: an unknown Host, and a request that is too much."""

import pytest
from django.test import Client

pytestmark = pytest.mark.usefixtures("db")
STRANGE = {"Host": "elsewhere.invalid"}


def warnings_in(lines):
    return [(line["event"], line["level"]) for line in lines if line["level"] != "info"]


@pytest.mark.parametrize("redirects_to_https", [False, True])
@pytest.mark.parametrize("path", ["/", "/nothing", "/admin/", "/api/docs", "/api/v1/server", "/api/v1/socket"])
def test_an_unknown_host_is_named_in_the_answer_and_in_one_warning(settings, written, path, redirects_to_https):
    settings.SECURE_SSL_REDIRECT = redirects_to_https

    answer = Client().get(path, headers=STRANGE)

    assert answer.status_code == 400
    assert "does not answer to that name. Add it to ALLOWED_HOSTS." in answer.text
    assert answer["Content-Type"].startswith("application/problem+json" if "/v1/" in path else "text/html")
    assert warnings_in(written) == [("unknown_host", "warning")]


@pytest.mark.parametrize(("path", "redirects_to_https"), [("/", False), ("/api/v1/server", True)])
def test_the_refusal_is_in_the_readers_language(settings, path, redirects_to_https):
    settings.SECURE_SSL_REDIRECT = redirects_to_https

    answer = Client().get(path, headers=STRANGE | {"Accept-Language": "hr"})

    assert "ALLOWED_HOSTS" in answer.text
    assert "does not answer" not in answer.text


@pytest.mark.parametrize("path", ["/healthz", "/readyz", "/metrics"])
def test_probes_and_scrapers_may_use_any_host(settings, path):
    settings.METRICS_TOKEN = "s3"
    strange, known = (
        Client().get(path, headers=host | {"Authorization": "Bearer s3"}) for host in (STRANGE, {"Host": "localhost"})
    )

    assert strange.status_code == known.status_code != 400


@pytest.mark.parametrize("path", ["/", "/nothing", "/admin/login/"])
def test_a_page_with_too_many_parameters_says_so_and_is_no_error_of_ours(written, path):
    answer = Client().get(f"{path}?{'a=1&' * 2000}", headers={"Host": "localhost"})

    assert (answer.status_code, "too many parameters" in answer.text, warnings_in(written)) == (400, True, [])


@pytest.mark.parametrize(
    ("media_type", "cause"),
    [("application/x-www-form-urlencoded", "too large"), ("multipart/form-data", "cannot be read")],
)
def test_a_form_that_cannot_be_taken_says_why_and_is_no_error_of_ours(settings, written, media_type, cause):
    settings.DATA_UPLOAD_MAX_MEMORY_SIZE = 10
    browser = Client(enforce_csrf_checks=True, headers={"Host": "localhost"})
    browser.get("/admin/login/")

    answer = browser.generic("POST", "/admin/login/", "username=" + "a" * 20, media_type)

    assert (answer.status_code, cause in answer.text, warnings_in(written)) == (400, True, [])
