from enum import StrEnum


class Why(StrEnum):
    NOT_FOUND = "not_found"
    NOT_SEATED = "not_seated"
    NOT_HOST = "not_host"
    NOT_ALLOWED = "not_allowed"
    WRONG_PHASE = "wrong_phase"
    NOT_YOUR_TURN = "not_your_turn"
    CARD_NOT_HELD = "card_not_held"
    CARD_WAS_REFUSED = "card_was_refused"
    OFFER_PENDING = "offer_pending"
    NO_OFFER = "no_offer"
    NO_FOUR_OF_A_KIND = "no_four_of_a_kind"
    HOLDS_TRAVELING_CARD = "holds_traveling_card"
    WRONG_FIRE_ID = "wrong_fire_id"
    ALREADY_SLAMMED = "already_slammed"
    ALREADY_SETTLED = "already_settled"
    TABLE_FULL = "table_full"
    TABLE_TOO_SMALL = "table_too_small"
    TOO_FEW_PLAYERS = "too_few_players"
    TERMS_NOT_AGREED = "terms_not_agreed"
    TERMS_CHANGED = "terms_changed"


class Refusal(Exception):
    """The rules say no. `detail` tells a person what to do, and names no card that they may not know."""

    def __init__(self, why: Why, detail: str) -> None:
        super().__init__(detail)
        self.why = why
        self.detail = detail
