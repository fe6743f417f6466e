from django import template
from django.conf import settings
from django.template.loader import render_to_string

register = template.Library()


@register.simple_tag
def sandbox_notice() -> str:
    return render_to_string("sandbox/notice.html") if settings.SANDBOX else ""
