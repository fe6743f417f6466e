"""How a test's player chooses a move. It needs no Django, so that a benchmark can use it too."""

from collections import Counter


def sensible_move(view):
    """A route and a body that bring the game closer to its end, or None."""
    you, hand = view["you"], view["hand"]
    if "slam" in you["actions"]:
        return "slam", {"fire_id": hand["fire"]["id"]}
    if "fire" in you["actions"]:
        return "fire", None
    if "pass" in you["actions"]:
        ranks = Counter(card[:-1] for card in you["cards"])
        if hand["traveling_card"]:
            ranks[hand["traveling_card"]["card"][:-1]] = 0
        rarest = min(ranks[card[:-1]] for card in you["passable"])
        spare = [card for card in you["passable"] if ranks[card[:-1]] == rarest]
        return "pass", {"card": spare[view["seq"] ** 3 % 101 % len(spare)]}  # varied, as a fixed choice can block
    if "refuse" in you["actions"] and view["seq"] ** 3 % 101 < 40:  # or the traveling card would circle for ever
        return "refuse", None
    rest = {
        "accept": ("accept", None),
        "name": ("punishment/name", {"card": "7H"}),
        "reveal": ("punishment/reveal", {"all": True}),
    }
    return next((move for action, move in rest.items() if action in you["actions"]), None)
