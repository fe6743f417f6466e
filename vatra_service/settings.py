from typing import Any
from urllib.parse import urlsplit

from csp.constants import NONE, SELF

from vatra_service import __version__, environment, logs
from vatra_service.api import introduction
from vatra_service.common import languages, zones

# What operators set. docs/configuration.md describes each.

environment.read_file("VATRA_ENV_FILE")
DEBUG = environment.switch("DEBUG", default=False)
DATABASES = {"default": environment.database()}
DATABASE_CONNECTIONS = environment.number("VATRA_DATABASE_CONNECTIONS", default=6, least=5, most=10)
BACKUP_DAYS = environment.number_or_off("VATRA_BACKUPS", default=14, most=3650)
BACKUP_DATABASE = environment.postgresql_database("VATRA_BACKUP_DATABASE_URL")
SECRET_KEY = environment.secret_key(DATABASES["default"]["ENGINE"])
REDIS_URL = environment.redis_url()
PUBLIC_URL = environment.url("VATRA_PUBLIC_URL", "https", "http").rstrip("/")
THROTTLE = environment.switch("VATRA_THROTTLE", default=True)
METRICS_TOKEN = environment.text("VATRA_METRICS_TOKEN")
HTTPS = environment.switch("VATRA_HTTPS", default=False)
PROXIES = environment.proxies("VATRA_PROXIES", https=HTTPS or urlsplit(PUBLIC_URL).scheme == "https")
CORS_ORIGINS = environment.origins("VATRA_CORS_ORIGINS")
WEBHOOKS = environment.switch("VATRA_WEBHOOKS", default=True)
PRIVATE_WEBHOOKS = environment.switch("VATRA_PRIVATE_WEBHOOKS", default=False)
CHOSEN_TIME_ZONE = environment.time_zone("VATRA_TIME_ZONE")
MACHINE_TIME_ZONE = zones.of_this_machine()  # read here, as Django is about to overwrite TZ
LOGGING = logs.configure(log_requests=environment.switch("VATRA_LOG_REQUESTS", default=True))
ALLOWED_HOSTS = [
    "localhost",
    "127.0.0.1",
    "[::1]",
    *environment.comma_separated("ALLOWED_HOSTS"),
    *filter(None, [urlsplit(PUBLIC_URL).hostname]),
]

# Shared by the web processes and Celery

# The database decides this. sandbox/mark.py reads it there, and sets the variable for `serve`'s workers.
SANDBOX = environment.switch("VATRA_SANDBOX", default=False)
SANDBOX_SCRIPTS = "sandbox.scripts.find"
CLEAN_UP_SECONDS = 3600
BACKUP_CHECK_SECONDS = 10
BACKUP_AFTER_START_SECONDS = 60  # so that a server that lives for seconds, or keeps crashing, makes none
REDIS_TIMEOUT_SECONDS = 0.3

# Called after each change to a game, in this order and in the same transaction.
GAME_FOLLOW_UPS = (
    "games.engine.history.keep_seats",
    "games.engine.history.record_bans",
    "games.services.lobby.admit",
    "games.services.lobby.note_who_opened",
    "games.services.lobby.note_members_who_left",
    "games.services.quick_match.keep_members_apart",
    "circles.tables.keep_the_banned_out",
    "circles.tables.take_in_rematches",
    "games.services.policy.check_at_the_start",
    "games.engine.history.end_hands",
    "games.engine.history.record_punishments",
    "games.engine.history.count_in_statistics",
    "games.engine.history.settle_punishments",
    "games.live.outdated_views.after_settling",
    "games.live.outdated_views.after_joining",
    "notifications.feed.of_games.write",
    "circles.scoring.open_scores",
    "circles.scoring.score_games",
    "tournaments.scoring.score_tables",
    "games.services.points.note_games",
)

# Django

INSTALLED_APPS = [
    "vatra_service",
    "vatra_service.web",
    "games",
    "players",
    "oidc",
    "circles",
    "tournaments",
    "notifications",
    "operations",
    "sandbox",
    "players.apps.AdminConfig",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "rest_framework",
    "drf_spectacular",
    "drf_spectacular_sidecar",
]
MIDDLEWARE = [
    "vatra_service.api.observing.observe",
    "django.middleware.security.SecurityMiddleware",
    *(["corsheaders.middleware.CorsMiddleware"] if CORS_ORIGINS else []),
    "vatra_service.api.locale_middleware.ApiLocaleMiddleware",
    "vatra_service.api.middleware.api_shortcut",  # API requests skip the middleware below
    "vatra_service.web.assets.AssetsMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "vatra_service.api.locale_middleware.PageLocaleMiddleware",
    "vatra_service.api.middleware.DatabaseErrorMiddleware",
    "csp.middleware.CSPMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "vatra_service.admin.obstacles.ObstacleMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
]
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ]
        },
    }
]
ROOT_URLCONF = "vatra_service.urls"
AUTH_USER_MODEL = "players.Player"
AUTH_PASSWORD_VALIDATORS = [{"NAME": "django.contrib.auth.password_validation.MinimumLengthValidator"}]
PASSWORD_HASHERS = ["players.passwords.Hasher", "django.contrib.auth.hashers.PBKDF2PasswordHasher"]
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
TIME_ZONE = "UTC"  # the club's own can change while the server runs, so it is `Installation.zone`
LANGUAGE_CODE = languages.ENGLISH
LANGUAGES = [(code, code) for code in (LANGUAGE_CODE, *languages.with_a_catalogue())]  # names: `languages.name_of`
LANGUAGE_COOKIE_AGE = 365 * 86_400
FORMAT_MODULE_PATH = "vatra_service.formats"
# Room for a member list of 2 MB, which the preview form posts back in Base64. Other routes have far lower limits.
DATA_UPLOAD_MAX_MEMORY_SIZE = FILE_UPLOAD_MAX_MEMORY_SIZE = 3 * 2**20

SECURE_CROSS_ORIGIN_OPENER_POLICY = "same-origin" if HTTPS else None  # on plain HTTP, browsers log an error for it
STATIC_URL = "/static/"
WHITENOISE_USE_FINDERS = True  # so that there is no collectstatic step
WHITENOISE_MAX_AGE = 0  # revalidated, as these addresses name no version
CONTENT_SECURITY_POLICY = {
    "DIRECTIVES": {
        "default-src": [SELF],
        "style-src": [SELF],
        "img-src": [SELF, "data:"],
        "base-uri": [NONE],
        "form-action": [SELF],
        "frame-ancestors": [NONE],
        "object-src": [NONE],
    }
}

SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https") if PROXIES else None
SECURE_SSL_REDIRECT = SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = LANGUAGE_COOKIE_SECURE = HTTPS
SECURE_REDIRECT_EXEMPT = [r"^(healthz|readyz|metrics)$"]
SECURE_HSTS_SECONDS = 365 * 86_400 if HTTPS else 0
# HSTS for subdomains, and preloading, bind other sites and are hard to undo. Only the domain's owner may ask for them.
SILENCED_SYSTEM_CHECKS = ["security.W005", "security.W021"]
CSRF_TRUSTED_ORIGINS = [PUBLIC_URL] if PUBLIC_URL else []

# The API

CORS_URLS_REGEX = r"^/api/v1/"
CORS_ALLOW_ALL_ORIGINS = "*" in CORS_ORIGINS
CORS_ALLOWED_ORIGINS = [origin for origin in CORS_ORIGINS if origin != "*"]
CORS_ALLOW_HEADERS = [
    "accept-language",
    "authorization",
    "content-type",
    "idempotency-key",
    "last-event-id",
    "x-request-id",
]
CORS_EXPOSE_HEADERS = ["content-disposition", "idempotent-replayed", "retry-after", "x-request-id"]

REST_FRAMEWORK: dict[str, Any] = {
    "DEFAULT_AUTHENTICATION_CLASSES": ["players.api.authentication.BearerToken"],
    "DEFAULT_PERMISSION_CLASSES": ["players.api.permissions.SignedInOrReading"],
    "DEFAULT_THROTTLE_CLASSES": ["players.api.throttles.CallsThrottle"],
    "DEFAULT_PARSER_CLASSES": ["vatra_service.api.parsing.JsonParser"],
    "DEFAULT_RENDERER_CLASSES": ["vatra_service.api.rendering.JsonRenderer"],
    "DEFAULT_CONTENT_NEGOTIATION_CLASS": "vatra_service.api.rendering.NoNegotiation",
    "DEFAULT_METADATA_CLASS": None,
    "DEFAULT_SCHEMA_CLASS": "vatra_service.api.schema.Schema",
    "NON_FIELD_ERRORS_KEY": "body",
    "UNAUTHENTICATED_USER": None,
}
SPECTACULAR_SETTINGS = {
    "TITLE": "Vatra",
    "DESCRIPTION": introduction.CONVENTIONS,
    "VERSION": __version__,
    "OAS_VERSION": "3.1.0",
    "SCHEMA_PATH_PREFIX": "/api/v1",
    "SCHEMA_PATH_PREFIX_TRIM": True,
    "SERVERS": [{"url": "/api/v1"}],
    "TAGS": [{"name": name, "description": description} for name, description in introduction.TAGS.items()],
    "ENUM_GENERATE_CHOICE_DESCRIPTION": False,
    "SORT_OPERATIONS": "vatra_service.api.schema.shortest_path_first",
    "COMPONENT_SPLIT_PATCH": False,
    "POSTPROCESSING_HOOKS": [
        "notifications.webhooks.messages.add_to_reference",
        "vatra_service.api.schema.add_shapes",
        "games.api.socket.reference.add_moves",
        "vatra_service.api.additions.allow_additions",
    ],
    "SWAGGER_UI_DIST": "SIDECAR",
    "SWAGGER_UI_FAVICON_HREF": "SIDECAR",
    "SWAGGER_UI_SETTINGS": {"deepLinking": True, "validatorUrl": None},
}
