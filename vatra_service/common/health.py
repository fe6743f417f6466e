from django.db import Error, connection
from django.http import HttpRequest, HttpResponse, JsonResponse

from vatra_service.common import problems


def alive(request: HttpRequest) -> HttpResponse:
    return JsonResponse({"status": "ok"})


def ready(request: HttpRequest) -> HttpResponse:
    """Moves need the database and nothing else."""
    try:
        with connection.cursor() as cursor:
            cursor.execute("SELECT 1 FROM django_migrations LIMIT 1")
    except Error:
        return problems.UNAVAILABLE("The database cannot be reached.").response()
    return JsonResponse({"status": "ok"})
