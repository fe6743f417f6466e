"""Finds terms by a part of a penalty, without matching it against every table's copy of a plan."""

from django.db.models import Max, Q, QuerySet, TextField
from django.db.models.functions import Cast

from games.models import Terms
from games.rules.cards import Suit
from games.services import moderation

_WORDING = (*map(str, Suit), "translated_as")
_TRANSLATED_AS = Cast("translations", TextField())


def matching(terms: QuerySet[Terms], phrase: str) -> QuerySet[Terms]:
    """Matching is slow, and most rows are copies of a few plans. So only one copy of each wording is matched."""
    worded = Terms.objects.annotate(translated_as=_TRANSLATED_AS)
    wordings = worded.exclude(plan=None).values(*_WORDING).annotate(sample=Max(Cast("pk", TextField())))
    samples = worded.filter(pk__in=list(wordings.values_list("sample", flat=True)))
    copies = (Q(**wording) for wording in moderation.containing(samples, phrase).values(*_WORDING))
    written = moderation.containing(Terms.objects.filter(plan=None), phrase)
    return terms.alias(translated_as=_TRANSLATED_AS).filter(Q(*copies, Q(pk__in=written.values("pk")), _connector=Q.OR))
