from vatra_service.api.problems import ProblemType

CIRCLE_FULL = ProblemType(409, "circle_full", "Circle full")
HAS_A_CIRCLE = ProblemType(409, "has_a_circle", "Has a circle")
NOT_LEADER = ProblemType(403, "not_leader", "Not a leader")
TOO_MANY_CIRCLES = ProblemType(409, "too_many_circles", "Too many circles")
TOO_MANY_SCORES = ProblemType(409, "too_many_scores", "Too many scores")
