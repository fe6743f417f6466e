"""Which penalties a table may be played for."""

from msgspec.structs import asdict

from games.models import PunishmentPlan, Terms, TermsPolicy
from games.rules.legal import phase_objection
from games.rules.state import Phase
from games.selectors.tables import Table
from vatra_service.api.problems import ProblemType, invalid

PLAN_NOT_ALLOWED = ProblemType(403, "plan_not_allowed", "Plan not allowed")


def choose(plan: str | None, penalties: dict[str, str] | None, table: Table | None = None) -> str:
    """The id of the terms that a host asks for. An open table keeps its own if they read the same."""
    if penalties is None:
        plan = plan or TermsPolicy.current().default_plan_id
        chosen = PunishmentPlan.objects.filter(slug__iexact=plan).first()
        if chosen is None:
            raise invalid("plan", "There is no such plan. GET /punishment-plans lists them.")
        plan, penalties = chosen.slug, chosen.penalties
    if table and (refusal := phase_objection(table.state, {Phase.LOBBY})):
        raise refusal
    if table and (table.plan, asdict(table.penalties)) == (plan, penalties):
        return table.state.setup.terms_id
    require_allowed(plan)
    return str(Terms.objects.create(plan_id=plan, **penalties).pk)


def require_allowed(plan: str | None) -> None:
    if plan is None and not TermsPolicy.current().custom_penalties:
        raise PLAN_NOT_ALLOWED("This server does not allow host-written penalties. Use one of its plans.")
    if plan and PunishmentPlan.objects.filter(slug=plan, withdrawn=True).exists():
        raise PLAN_NOT_ALLOWED(
            f"The {plan} plan has been withdrawn. GET /punishment-plans lists the allowed ones.", {"plan": plan}
        )
