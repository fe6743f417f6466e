from typing import Any

from django.contrib import admin
from django.contrib.admin.forms import AdminAuthenticationForm
from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse

from players import rates
from vatra_service.common.rates import RateExceeded, client_address


class ThrottledLoginForm(AdminAuthenticationForm):
    """Counts failed logins against the same rate limits as the API's sign-in."""

    retry_after: int | None = None

    def clean(self) -> dict[str, Any]:
        assert self.request is not None
        try:
            with rates.signing_in(self.cleaned_data.get("username", ""), client_address(self.request)):
                return super().clean()
        except RateExceeded as exceeded:
            self.retry_after = exceeded.wait_seconds
            raise ValidationError(exceeded.sentence, params={"seconds": exceeded.wait_seconds}) from None


def login(request: HttpRequest) -> HttpResponse:
    response = admin.site.login(request)
    form = (getattr(response, "context_data", None) or {}).get("form")
    if form and form.retry_after:
        response.status_code, response["Retry-After"] = 429, form.retry_after
    return response


admin.site.login_form = ThrottledLoginForm
