from django import template
from django.utils.html import json_script
from django.utils.translation import get_language

from vatra_service.common import languages

register = template.Library()
register.simple_tag(languages.offered, name="offered_languages")


@register.simple_tag
def page_words() -> str:
    return json_script(languages.page_words(get_language()), "words")
