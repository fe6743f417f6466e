from django.urls import include, path

from tournaments.api import periods, records, standings, tournaments

one_tournament = [
    path("stream", tournaments.Stream.as_view()),
    path("standings", standings.TournamentStandings.as_view()),
    path("games", records.Games.as_view()),
    path("punishments", records.Punishments.as_view()),
    path("qr", tournaments.QrCode.as_view()),
    path("agree", tournaments.Agree.as_view()),
    path("leave", tournaments.Leave.as_view()),
    path("players/<id:player_id>", tournaments.EnteredPlayer.as_view()),
    path("bans/<id:player_id>", tournaments.BannedPlayer.as_view()),
    path("rounds", tournaments.Rounds.as_view()),
    path("finish", tournaments.Finish.as_view()),
]

urlpatterns = [
    path("tournaments/<id:tournament_id>/", include(one_tournament)),
    path("tournaments/<id:tournament_id>", tournaments.TournamentDetail.as_view()),
    path("tournaments", tournaments.Tournaments.as_view()),
    path("tournaments/join", tournaments.Join.as_view()),
    path("standings", periods.Standings.as_view()),
    path("seasons", periods.Seasons.as_view()),
    path("seasons/<slug:slug>/standings", periods.SeasonStandings.as_view()),
]
