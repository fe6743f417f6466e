from django.urls import path

from sandbox import api

urlpatterns = [
    path("sandbox/games", api.Games.as_view()),
    path("sandbox/games/<id:game_id>/script", api.Script.as_view()),
    path("sandbox/games/<id:game_id>/expire", api.ExpireDeadline.as_view()),
]
