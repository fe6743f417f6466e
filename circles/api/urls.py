from django.urls import include, path

from circles.api import circles, joining, members, scores

one_circle = [
    path("table", circles.Table.as_view()),
    path("qr", circles.QrCode.as_view()),
    path("leave", joining.Leave.as_view()),
    path("members", members.Members.as_view()),
    path("members/<id:player_id>", members.MemberDetail.as_view()),
    path("members/<id:player_id>/sign-in-code", members.MemberCode.as_view()),
    path("bans/<id:player_id>", members.Ban.as_view()),
    path("standings", scores.Standings.as_view()),
    path("games", scores.Games.as_view()),
    path("punishments", scores.Punishments.as_view()),
    path("scores", scores.Scores.as_view()),
    path("scores/<id:score_id>", scores.ScoreDetail.as_view()),
]

urlpatterns = [
    path("circles/<id:circle_id>/", include(one_circle)),
    path("circles/<id:circle_id>", circles.CircleDetail.as_view()),
    path("circles", circles.Circles.as_view()),
    path("circles/join", joining.Join.as_view()),
    path("circles/invitation", joining.Invitation.as_view()),
]
