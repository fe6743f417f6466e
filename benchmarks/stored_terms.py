"""The terms of many tables, each with its own copy. This runs in the server's own `shell`, on either database."""

from games.models import PunishmentPlan, Terms
from games.rules.cards import Suit


def store(tables: int) -> None:
    """Nine in ten are a plan's, with its translations. The hosts of the others each wrote their own."""
    plans = [plan.as_terms() for plan in PunishmentPlan.objects.all()]

    def terms(number: int) -> Terms:
        if number % 10 == 0:
            return Terms(**{suit.value: f"Sing song {number} about {suit} to everyone" for suit in Suit})
        plan = plans[number % len(plans)]
        return Terms(plan_id=plan.plan_id, translations=plan.translations, **plan.penalties)

    Terms.objects.bulk_create(map(terms, range(tables)), batch_size=1000)
