from django.urls import include, path

from games.api import account, emotes, exports, following, histories, qr_codes, server, standings, tables, tallies
from games.api.move_views import view_for
from games.api.moves import MOVES
from games.api.socket import handshake

# Routes are tried in order, so the busiest come first.
one_game = [
    *(path(route.path, view_for(route)) for route in MOVES.values()),
    path("events", following.Events.as_view()),
    path("stream", following.Stream.as_view()),
    path("emote", emotes.Emotes.as_view()),
    path("hands", following.Hands.as_view()),
    path("tally", tallies.EveningTally.as_view()),
    path("qr", qr_codes.QrCode.as_view()),
    path("join", tables.Join.as_view()),
    path("bots", tables.Bots.as_view()),
    path("bots/<int:seat>", tables.Bot.as_view()),
    path("players/<id:player_id>", tables.SeatedPlayer.as_view()),
    path("take-over", tables.TakeOver.as_view()),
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
    path("exports/games", exports.Games.as_view()),
    path("me", account.Me.as_view()),
    path("me/stream", following.OwnStream.as_view()),
    path("socket", handshake.Handshake.as_view()),
    path("me/adopt", account.Adopt.as_view()),
    path("me/export", account.Export.as_view()),
    path("me/erase", account.Erase.as_view()),
]
