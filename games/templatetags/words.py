from django import template
from django.utils.html import format_html_join

from games.admin.display import label_of
from games.card_names import card_name, suit_name
from vatra_service.common import languages

register = template.Library()
register.filter(card_name)
register.filter(suit_name)
register.filter(label_of)
register.simple_tag(languages.offered, name="offered_languages")


@register.filter
def cards(codes: list[str], between: str = " ") -> str:
    """As their codes, which the commitment is made of, each with its name."""
    return format_html_join(between, '<abbr title="{}">{}</abbr>', ((card_name(code), code) for code in codes))
