from django.urls import include, path

from games.api import account, following, histories, punishment, qr_codes, race, server, standings, tables, turns
from games.api.socket import handshake

# Routes are tried in order, so the busiest come first.
one_game = [
    path("pass", turns.Pass.as_view()),
    path("accept", turns.Accept.as_view()),
    path("refuse", turns.Refuse.as_view()),
    path("fire", race.Fire.as_view()),
    path("slam", race.Slam.as_view()),
    path("resume", turns.Resume.as_view()),
    path("punishment/name", punishment.NameCard.as_view()),
    path("punishment/reveal", punishment.Reveal.as_view()),
    path("punishment/settle", punishment.Settle.as_view()),
    path("events", following.Events.as_view()),
    path("stream", following.Stream.as_view()),
    path("hands", following.Hands.as_view()),
    path("qr", qr_codes.QrCode.as_view()),
    path("join", tables.Join.as_view()),
    path("agree", tables.Agree.as_view()),
    path("bots", tables.Bots.as_view()),
    path("bots/<int:seat>", tables.Bot.as_view()),
    path("players/<id:player_id>", tables.SeatedPlayer.as_view()),
    path("start", tables.Start.as_view()),
    path("take-over", tables.TakeOver.as_view()),
    path("leave", tables.Leave.as_view()),
    path("rematch", tables.Rematch.as_view()),
]

urlpatterns = [
    path("games/<id:game_id>/", include(one_game)),
    path("games/<id:game_id>", tables.GameDetail.as_view()),
    path("games", tables.Games.as_view()),
    path("games/join", tables.JoinByCode.as_view()),
    path("quick-match", tables.QuickMatch.as_view()),
    path("invitations/<str:code>", tables.Invitation.as_view()),
    path("punishment-plans", server.Plans.as_view()),
    path("server", server.Server.as_view()),
    path("leaderboard", standings.Leaderboard.as_view()),
    path("players/<str:username>/stats", standings.PlayerStats.as_view()),
    path("players/<str:username>/opponents", standings.Opponents.as_view()),
    path("players/<str:username>/games", histories.Games.as_view()),
    path("players/<str:username>/punishments", histories.Punishments.as_view()),
    path("players/<str:username>/ratings", histories.Ratings.as_view()),
    path("me", account.Me.as_view()),
    path("me/stream", following.OwnStream.as_view()),
    path("socket", handshake.Handshake.as_view()),
    path("me/adopt", account.Adopt.as_view()),
    path("me/export", account.Export.as_view()),
    path("me/erase", account.Erase.as_view()),
]
