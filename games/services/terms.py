"""Which penalties a table may be played for."""

from django.db.models import CharField, Subquery, Value
from django.db.models.functions import Coalesce, Lower
from django.utils.translation import gettext_lazy as _

from games.models import PunishmentPlan, Terms, TermsPolicy
from vatra_service.api.problems import Problem, ProblemType, invalid
from vatra_service.db.compiled import CompiledQuery, Parameter

PLAN_NOT_ALLOWED = ProblemType(403, "plan_not_allowed", "Plan not allowed")

_policy = CompiledQuery(TermsPolicy.objects.all)
_named_or_default = CompiledQuery(
    lambda: PunishmentPlan.objects.alias(lower_slug=Lower("slug")).filter(
        lower_slug=Lower(
            Coalesce(
                Parameter(CharField()),
                Subquery(TermsPolicy.objects.values("default_plan_id")),
                Value(TermsPolicy().default_plan_id),
                output_field=CharField(),
            )
        )
    )
)


def choose(slug: str | None, penalties: dict[str, str] | None, present: Terms | None = None) -> Terms | None:
    """The terms that a host asks for, not yet stored. None if the `present` ones read the same."""
    plan: PunishmentPlan | None = None
    if penalties is not None:
        chosen = present.rewritten(penalties) if present else Terms(**penalties)
    else:
        plan = require_plan(slug)
        chosen = plan.as_terms()
    if present and present.reads_like(chosen):
        return None
    _require_allowed(plan)
    return chosen


def require_plan(slug: str | None) -> PunishmentPlan:
    plans: list[PunishmentPlan] = _named_or_default.instances(slug)
    if plans:
        return plans[0]
    raise invalid("plan", _("There is no such plan. GET /punishment-plans lists them."))


def renewed(present: Terms) -> Terms | None:
    """Their plan as it is now, not yet stored. None if the `present` terms still hold."""
    plan = require_plan(present.plan_id) if present.plan_id else None
    _require_allowed(plan)
    return terms if plan and not present.reads_like(terms := plan.as_terms()) else None


def renewed_or_default(present: Terms) -> Terms | None:
    """The same, but the default plan takes the place of terms that are no longer allowed."""
    try:
        return renewed(present)
    except Problem as problem:
        if problem.kind is not PLAN_NOT_ALLOWED:
            raise
        return choose(None, None)


def _require_allowed(plan: PunishmentPlan | None) -> None:
    policy = next(iter(_policy.instances()), None) or TermsPolicy()
    if plan is None:
        if not policy.lets_hosts_write:
            raise PLAN_NOT_ALLOWED(_("This server does not allow host-written penalties. Use one of its plans."))
    elif plan.withdrawn:
        sentence = _("The %(plan)s plan has been withdrawn. GET /punishment-plans lists the allowed ones.")
        raise PLAN_NOT_ALLOWED(sentence, {"plan": plan.slug})
    elif plan.contact and policy.no_contact:
        sentence = _("The %(plan)s plan has physical contact. GET /punishment-plans lists the allowed ones.")
        raise PLAN_NOT_ALLOWED(sentence, {"plan": plan.slug})
