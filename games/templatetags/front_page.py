from django import template

from games.admin.front_page import figures_for

register = template.Library()
register.inclusion_tag("admin/front_page/figures.html", name="club_figures")(figures_for)
