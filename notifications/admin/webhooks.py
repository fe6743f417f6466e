"""Adding a webhook, trying it, and changing its secret."""

from typing import Any

from django import forms
from django.conf import settings
from django.contrib import admin, messages
from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.template.response import TemplateResponse
from django.urls import URLPattern, path, reverse
from django.utils.html import format_html
from django.utils.translation import gettext, gettext_noop
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_POST

from games.admin.display import club_time
from notifications.admin.base import ForSuperusers
from notifications.feed.shapes import SHAPES
from notifications.models import Delivery, Webhook, new_secret
from notifications.webhooks import addresses
from vatra_service.admin.base import capped_count

_OBJECTION = "vatra.objection_to_the_url"


class WebhookForm(forms.ModelForm):  # type: ignore[type-arg]
    objection: str | None = None

    types = forms.MultipleChoiceField(
        label=_("Types"),
        choices=[(name, format_html("<code>{}</code>", name)) for name in SHAPES],
        initial=list(SHAPES),
        widget=forms.CheckboxSelectMultiple,
    )

    class Meta:
        model = Webhook
        fields = ("url", "types", "paused")
        help_texts = {"url": _("It is told of every game on this server, private ones too.")}

    def clean_url(self) -> str:
        url: str = self.cleaned_data["url"]
        if self.objection and url != self.instance.url:  # a webhook whose host is gone can still be paused
            raise forms.ValidationError(self.objection)
        return url


@admin.register(Webhook)
class Webhooks(ForSuperusers):
    form = WebhookForm
    list_display = ("receiver", "sending", "waiting", "given_up", "added")
    ordering = ("id",)
    sortable_by = ()
    actions = None

    @admin.display(description=_("Receiver"))
    def receiver(self, webhook: Webhook) -> str:
        return str(webhook)

    @admin.display(description=_("Sending"), boolean=True)
    def sending(self, webhook: Webhook) -> bool:
        return settings.WEBHOOKS and not webhook.paused

    @admin.display(description=Delivery.Status.WAITING.label)
    def waiting(self, webhook: Webhook) -> str:
        return _count(webhook, Delivery.Status.WAITING)

    @admin.display(description=Delivery.Status.GIVEN_UP.label)
    def given_up(self, webhook: Webhook) -> str:
        return _count(webhook, Delivery.Status.GIVEN_UP)

    @admin.display(description=_("Created at"))
    def added(self, webhook: Webhook) -> str:
        return club_time(webhook.created_at)

    @admin.display(description=_("Secret"))
    def signing_secret(self, webhook: Webhook) -> str:
        return format_html('<code class="secret">{}</code>', webhook.secret)

    def get_readonly_fields(self, request: HttpRequest, obj: Webhook | None = None) -> tuple[str, ...]:
        return ("signing_secret",) if obj else ()

    def get_form(self, request: HttpRequest, obj: Webhook | None = None, change: bool = False, **options: Any) -> Any:
        form: Any = super().get_form(request, obj, change, **options)  # a new class each time
        form.objection = request.META.get(_OBJECTION)
        return form

    def changeform_view(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        if request.method == "POST" and self.has_change_permission(request):
            # The host is looked up before the transaction begins, or moves on SQLite would wait for DNS.
            request.META[_OBJECTION] = addresses.objection_to(request.POST.get("url", "").strip())
        return super().changeform_view(request, *args, **kwargs)

    def save_model(self, request: HttpRequest, obj: Webhook, form: Any, change: bool) -> None:
        if not obj.paused:
            obj.pause_reason = ""
        if "url" in form.changed_data:
            obj.throttled_until = None
        obj.save()

    def response_post_save_add(self, request: HttpRequest, obj: Webhook) -> Any:
        return redirect("admin:notifications_webhook_change", obj.pk)  # which has the secret

    def get_deleted_objects(self, objs: Any, request: HttpRequest) -> Any:
        """Django would list every delivery and attempt."""
        return [str(webhook) for webhook in objs], {self.opts.verbose_name_plural: len(objs)}, set(), []

    def delete_model(self, request: HttpRequest, obj: Webhook) -> None:
        _lock(obj)  # or the courier could add a delivery meanwhile
        obj.delete()

    def get_urls(self) -> list[URLPattern]:
        test, secret = map(self.admin_site.admin_view, (require_POST(self.test_view), self.secret_view))
        resume = self.admin_site.admin_view(require_POST(self.resume_view))
        return [
            path("<int:webhook_id>/resume/", resume, name="notifications_webhook_resume"),
            path("<int:webhook_id>/test/", test, name="notifications_webhook_test"),
            path("<int:webhook_id>/secret/", secret, name="notifications_webhook_secret"),
            *super().get_urls(),
        ]

    @transaction.atomic
    def resume_view(self, request: HttpRequest, webhook_id: int) -> HttpResponse:
        webhook = self._asked_for(request, webhook_id)
        Webhook.objects.filter(pk=webhook.pk).update(paused=False, pause_reason="")
        self.log_change(request, webhook, gettext_noop("Resumed the webhook."))
        messages.success(request, _("Resumed the webhook."))
        return redirect("admin:notifications_webhook_change", webhook.pk)

    @transaction.atomic
    def test_view(self, request: HttpRequest, webhook_id: int) -> HttpResponse:
        webhook = _lock(self._asked_for(request, webhook_id))
        Webhook.objects.filter(pk=webhook.pk).update(throttled_until=None)
        delivery = webhook.deliveries.create()
        self.log_change(request, webhook, gettext_noop("Sent a test."))
        if self.sending(webhook):
            messages.success(request, _("The test is on its way. Reload this page to see how it went."))
        else:
            messages.warning(request, _("The test will be sent when this webhook is sending again."))
        return redirect("admin:notifications_delivery_change", delivery.pk)

    def secret_view(self, request: HttpRequest, webhook_id: int) -> HttpResponse:
        webhook = self._asked_for(request, webhook_id)
        if request.method != "POST":
            page = {"title": f"{gettext('Change the secret')}: {webhook}", "webhook": webhook, "media": self.media}
            context = self.admin_site.each_context(request) | page
            return TemplateResponse(request, "admin/notifications/webhook/secret.html", context)
        with transaction.atomic():
            Webhook.objects.filter(pk=webhook.pk).update(secret=new_secret())
            self.log_change(request, webhook, gettext_noop("Changed the secret."))
        messages.success(request, _("Changed the secret."))
        return redirect("admin:notifications_webhook_change", webhook.pk)

    def _asked_for(self, request: HttpRequest, webhook_id: int) -> Webhook:
        if not self.has_change_permission(request):
            raise PermissionDenied
        return get_object_or_404(Webhook, pk=webhook_id)


def _lock(webhook: Webhook) -> Webhook:
    return get_object_or_404(Webhook.objects.select_for_update(), pk=webhook.pk)


def _count(webhook: Webhook, status: Delivery.Status) -> str:
    listed = f"{reverse('admin:notifications_delivery_changelist')}?webhook={webhook.pk}&status={status}"
    return format_html('<a href="{}">{}</a>', listed, capped_count(webhook.deliveries.filter(status=status)))
