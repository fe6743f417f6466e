from django.urls import path

from players.api import own_tokens, views

urlpatterns = [
    path("guests", views.Guests.as_view()),
    path("me/sign-in-codes", views.SignInCodes.as_view()),
    path("me/tokens", own_tokens.OwnTokens.as_view()),
    path("me/tokens/<id:token_id>", own_tokens.OwnToken.as_view()),
    path("players", views.Players.as_view()),
    path("players/<str:username>", views.PlayerDetail.as_view()),
    path("tokens", views.Tokens.as_view()),
    path("tokens/current", views.CurrentToken.as_view()),
]
