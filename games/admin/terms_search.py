"""Finds terms by a part of a penalty, without matching it against every table's copy of a plan."""

from django.db.models import Q, QuerySet, TextField
from django.db.models.functions import Cast

from games.models import Terms
from games.rules.cards import Suit
from games.services import moderation

_WORDING = (*map(str, Suit), "translated_as")
_TRANSLATED_AS = Cast("translations", TextField())


def matching(terms: QuerySet[Terms], phrase: str) -> QuerySet[Terms]:
    """Matching is slow, and most rows are copies of a few plans. So only one copy of each wording is matched."""
    worded = Terms.objects.annotate(translated_as=_TRANSLATED_AS)
    found = Q(pk__in=moderation.containing(Terms.objects.filter(plan=None), phrase).values("pk"))
    for wording in worded.exclude(plan=None).values(*_WORDING).distinct():
        one_copy = Terms.objects.filter(pk__in=worded.filter(**wording).values("pk")[:1])
        if moderation.containing(one_copy, phrase).exists():
            found |= Q(**wording)
    return terms.alias(translated_as=_TRANSLATED_AS).filter(found)
