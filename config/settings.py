"""Every setting that an operator may change is listed in `.env.example`."""

from datetime import timedelta
from urllib.parse import urlsplit

import django_stubs_ext
from corsheaders.defaults import default_headers

from config import __version__, secret_keys
from config import environment as env

django_stubs_ext.monkeypatch()
env.load_env_file()

# Where it runs

VERSION, BASE_DIR = __version__, env.ROOT
DEBUG = env.switch("DEBUG", False)
HOST = env.text("HOST", "127.0.0.1").strip("[]")
PORT = env.number("PORT", 8000, low=0, high=65535)
THREADS = env.number("PARLOUR_THREADS", 16, low=1, high=256)
PUBLIC_URL = env.text("PUBLIC_URL") and env.origin("PUBLIC_URL", env.text("PUBLIC_URL"))
NUM_PROXIES = env.number("NUM_PROXIES", 0, low=0, high=10) if env.text("NUM_PROXIES") else None

NAMED_HOSTS = [env.own_host("ALLOWED_HOSTS", host) for host in env.host_names("ALLOWED_HOSTS")]
ALLOWED_HOSTS = ["localhost", "127.0.0.1", "[::1]", env.bracketed(HOST), *NAMED_HOSTS]
if PUBLIC_URL:
    _public_host = urlsplit(PUBLIC_URL).hostname or ""
    ALLOWED_HOSTS.append(env.own_host("PUBLIC_URL", env.bracketed(_public_host)))
elif HOST in ("0.0.0.0", "::") and not NAMED_HOSTS:
    # Opened to a home network, where friends may come by any address or name.
    ALLOWED_HOSTS = ["*"]
if DEBUG and (PUBLIC_URL or NAMED_HOSTS or HOST not in ("127.0.0.1", "::1", "localhost")):
    raise env.SettingError(
        "DEBUG shows secrets, so it is only for a server that nobody else can reach. "
        "Turn it off, or unset HOST, PUBLIC_URL and ALLOWED_HOSTS."
    )
CSRF_TRUSTED_ORIGINS = [PUBLIC_URL] if PUBLIC_URL else []
CSRF_FAILURE_VIEW = "server.site.errors.form_refused"
SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = PUBLIC_URL.startswith("https:")
SECURE_HSTS_SECONDS = 180 * 86400 if SESSION_COOKIE_SECURE else 0
# The proxy redirects to HTTPS (W008), and Parlour cannot promise for other subdomains (W005, W021).
SILENCED_SYSTEM_CHECKS = ["security.W005", "security.W008", "security.W021"]
METRICS_TOKEN = env.text("METRICS_TOKEN")

CORS_ALLOWED_ORIGINS = [
    env.origin("CORS_ALLOWED_ORIGINS", item)
    for item in env.items("CORS_ALLOWED_ORIGINS")
    if item != "*"
]
CORS_ALLOW_ALL_ORIGINS = not CORS_ALLOWED_ORIGINS
CORS_URLS_REGEX = r"^/(api\b|_ah/|health)"
CORS_ALLOW_HEADERS = [*default_headers, "cache-control", "last-event-id", "x-request-id"]
CORS_EXPOSE_HEADERS = ["retry-after", "x-request-id"]

# What it stores

DATA_DIR = env.data_dir()
DATABASES = {"default": env.database(DATA_DIR)}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
CACHES = env.caches()
SECRET_KEY = secret_keys.secret_key(DATA_DIR / "secret_key")
JWT_SECRET = secret_keys.token_key(SECRET_KEY)
DAILY_CLEANUP = env.switch("PARLOUR_DAILY_CLEANUP", True)
PARLOUR_GAMES = env.items("PARLOUR_GAMES")
CLOSED_KINDS = [kind.lower() for kind in env.items("PARLOUR_CLOSED_KINDS")]

# The club

SITE_NAME = " ".join(env.text("PARLOUR_NAME", "Parlour").split())
if len(SITE_NAME) > 60:
    raise env.SettingError("PARLOUR_NAME can have up to 60 characters.")
WELCOME_FILE = env.path("PARLOUR_WELCOME", BASE_DIR) if env.text("PARLOUR_WELCOME") else None
MAX_WELCOME_BYTES = 64 * 1024
if WELCOME_FILE and not (
    WELCOME_FILE.is_file() and WELCOME_FILE.stat().st_size <= MAX_WELCOME_BYTES
):
    raise env.SettingError(f"PARLOUR_WELCOME must name a file of up to 64 KB: {WELCOME_FILE}")
MEMBERS_ONLY = env.switch("PARLOUR_MEMBERS_ONLY", False)
CHAT = env.choice("PARLOUR_CHAT", "on", "phrases", "off")

# Limits

THROTTLE = env.switch("PARLOUR_THROTTLE", True)
RATES = {
    "user": env.rate("PARLOUR_RATE_USER", "3000/minute"),
    # These are for each address, and a room of 200 people may share one.
    "anonymous": env.rate("PARLOUR_RATE_ANONYMOUS", "12000/minute"),
    "sign_up": env.rate("PARLOUR_RATE_SIGN_UP", "600/hour"),
    "sign_in": env.rate("PARLOUR_RATE_SIGN_IN", "200/minute"),
    "reset": env.rate("PARLOUR_RATE_RESET", "300/hour"),
}
CAPS = {
    "active games": 200,
    "pending invites": 50,
    "unused commitments": 100,
    "open streams": 50,
    "open streams of an address": 500,
    "blocks": 1000,
    "friends": 1000,
    "friend requests": 50,
    "open reports": 20,
    "push subscriptions": 10,
    "personal tokens": 20,
    "webhooks": 5,
    "unfinished tournaments": 20,
    "tournament entries": 50,
}
DATA_UPLOAD_MAX_MEMORY_SIZE = 64 * 1024
# A thousand rows ticked in the admin, and the rest of their form.
DATA_UPLOAD_MAX_NUMBER_FIELDS = 1020

# Accounts

AUTH_USER_MODEL = "accounts.User"
AUTHENTICATION_BACKENDS = [
    "axes.backends.AxesStandaloneBackend",
    # So that signing in can tell a ban from a wrong password. It still refuses, as does the admin.
    "django.contrib.auth.backends.AllowAllUsersModelBackend",
]
PASSWORD_HASHERS = ["accounts.hashers.Argon2Hasher"]
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": "django.contrib.auth.password_validation.MinimumLengthValidator"},
    {"NAME": "django.contrib.auth.password_validation.CommonPasswordValidator"},
]
PASSWORD_RESET_TIMEOUT = 24 * 3600
vars().update(env.email())
DEFAULT_FROM_EMAIL = env.text(
    "EMAIL_FROM", f"parlour@{urlsplit(PUBLIC_URL).hostname or 'localhost'}"
)
MAIL_AFTER = env.number("PARLOUR_MAIL_AFTER", 300, low=0, high=86400)
OUTBOUND_HOSTS = [host.lower().strip("[]") for host in env.host_names("PARLOUR_OUTBOUND_HOSTS")]

GOOGLE_CLIENT_ID = env.text("GOOGLE_CLIENT_ID")
GOOGLE_CLIENT_SECRET = env.text("GOOGLE_CLIENT_SECRET")
GOOGLE_REDIRECT_URI = env.text("GOOGLE_REDIRECT_URI", "postmessage")
GOOGLE_DISCOVERY_URL = env.url(
    "GOOGLE_DISCOVERY_URL", "https://accounts.google.com/.well-known/openid-configuration"
)
OIDC_ISSUER = env.url("OIDC_ISSUER")
OIDC_CLIENT_ID = env.text("OIDC_CLIENT_ID")
OIDC_CLIENT_SECRET = env.text("OIDC_CLIENT_SECRET")
OIDC_NAME = env.text("OIDC_NAME")
OIDC_MEMBERS = env.choice("OIDC_MEMBERS", "invited", "all")
# Google's sign-in popup has to answer the page that opened it.
SECURE_CROSS_ORIGIN_OPENER_POLICY = "same-origin-allow-popups"
SECURE_REFERRER_POLICY = "strict-origin"

GAAS_API_URL = env.url("GAAS_API_URL")
GAAS_ISSUER = env.url("GAAS_ISSUER")
GAAS_AUDIENCE = env.text("GAAS_AUDIENCE")
GAAS_ORIGIN = env.text("GAAS_ORIGIN") and env.origin("GAAS_ORIGIN", env.text("GAAS_ORIGIN"))

_google = ["https://accounts.google.com/gsi/"] if GOOGLE_CLIENT_ID else []
CONTENT_SECURITY_POLICY = {
    # The API's answers are not pages, and its docs need inline styles.
    "EXCLUDE_URL_PREFIXES": ["/api/", "/_ah/"],
    "DIRECTIVES": {
        "default-src": ["'self'", *_google],
        # The tab's icon is drawn with a count in it.
        "img-src": ["'self'", "data:", *_google],
        "base-uri": ["'none'"],
        "form-action": ["'self'"],
        "frame-ancestors": ["'none'"],
        "object-src": ["'none'"],
    },
}

# The lock is on a name and an address together, so a stranger cannot lock a player out.
AXES_ENABLED = THROTTLE
AXES_LOCKOUT_PARAMETERS = [["username", "ip_address"]]
AXES_FAILURE_LIMIT = 10
AXES_COOLOFF_TIME = timedelta(minutes=15)
AXES_RESET_ON_SUCCESS = True
AXES_RESET_COOL_OFF_ON_FAILURE_DURING_LOCKOUT = False
AXES_DISABLE_ACCESS_LOG = True
AXES_CLIENT_IP_CALLABLE = "core.api.requests.client_address"
AXES_HANDLER = "accounts.lockouts.Handler"
AXES_USERNAME_CALLABLE = "accounts.lockouts.attempted_name"
AXES_SENSITIVE_PARAMETERS = ["password", "new_password"]

# Django

INSTALLED_APPS = [
    # Top down: server.ops overrides the admin's templates, and a removed user leaves their
    # tournaments and invites before their games, so that no game can start in between.
    "server.ops",
    "compat.dice",
    "compat.gaas",
    "web",
    "chat",
    "tournaments",
    "notifications",
    "invites",
    "leaderboard",
    "games",
    "accounts",
    "core.outbound",
    "core.staff.site.AdminConfig",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "axes",
    "corsheaders",
    "drf_spectacular",
    "drf_spectacular_sidecar",
    "rest_framework",
]
MIDDLEWARE = [
    "server.ops.monitoring.requests.RequestLog",
    "corsheaders.middleware.CorsMiddleware",
    "django.middleware.security.SecurityMiddleware",
    "server.site.languages.Language",
    "server.site.middleware.RequestChecks",
    "csp.middleware.CSPMiddleware",
    "server.site.static_files.StaticFiles",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "axes.middleware.AxesMiddleware",
]
ROOT_URLCONF = "config.urls"
WSGI_APPLICATION = "config.wsgi.application"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [env.ROOT / "templates"] if env.IN_CHECKOUT else [],
        "APP_DIRS": True,
        "OPTIONS": {
            "builtins": ["core.i18n.tags"],
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
                "web.site.for_templates",
            ],
        },
    }
]
STATIC_URL = "/static/"
STATICFILES_FINDERS = [
    "django.contrib.staticfiles.finders.FileSystemFinder",
    "django.contrib.staticfiles.finders.AppDirectoriesFinder",
    "web.finders.BoardFinder",
]
WHITENOISE_USE_FINDERS = True
WHITENOISE_AUTOREFRESH = True
# A service worker has to be served from the root to speak for the whole site.
WHITENOISE_ROOT = env.ROOT / "notifications/worker"
# Browsers ask before they reuse a script, so an upgrade never mixes old modules with new.
WHITENOISE_MAX_AGE = 0
TIME_ZONE = "UTC"
LANGUAGE_CODE = "en"
LANGUAGE_COOKIE_NAME = "parlour_language"
LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"plain": {"format": "%(asctime)s %(levelname)s %(name)s %(message)s"}},
    "filters": {
        "only_crashes": {
            "()": "django.utils.log.CallbackFilter",
            "callback": lambda record: getattr(record, "status_code", 500) == 500,
        }
    },
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "plain"}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {
        "django": {"handlers": [], "level": "WARNING"},
        # A refused request already has its line.
        "django.request": {"filters": ["only_crashes"]},
        "parlour.cleanup": {"level": "INFO"},
        "parlour.requests": {"level": "INFO"},
        # It would log what people type as names.
        "axes": {"level": "ERROR"},
    },
}

# The APIs

REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": ["accounts.authentication.BearerAuthentication"],
    "DEFAULT_PERMISSION_CLASSES": ["rest_framework.permissions.IsAuthenticated"],
    "DEFAULT_PARSER_CLASSES": ["core.api.codec.JsonParser"],
    "DEFAULT_RENDERER_CLASSES": ["core.api.codec.JsonRenderer"],
    "DEFAULT_CONTENT_NEGOTIATION_CLASS": "core.api.codec.AlwaysJson",
    "DEFAULT_PAGINATION_CLASS": "core.api.pagination.KeysetPagination",
    "DEFAULT_THROTTLE_CLASSES": ["core.api.throttles.RateLimit"],
    "DEFAULT_SCHEMA_CLASS": "server.site.schema.operations.Schema",
    "EXCEPTION_HANDLER": "server.site.errors.handle_exception",
    "DEFAULT_METADATA_CLASS": None,
}
SPECTACULAR_SETTINGS = {
    "TITLE": "Parlour",
    "DESCRIPTION": """\
Turn-based tabletop games over REST.

### Your first move

Open each call below and press **Execute**. Its body is filled in.

1. `POST /api/v1/auth/guest`, under **accounts**. Copy `access` from the answer, without its quotes.
2. Press **Authorize**, paste it, and confirm. This browser keeps it until you log out there.
3. `POST /api/v1/games`, under **games**, starts Yahtzee. Copy the `id` at the top of the answer.
4. `POST /api/v1/games/{id}/moves`, with that `id`, rolls. Its **Examples** menu has the next moves.

### After that

- `access` lasts 15 minutes, and then calls get a 401. `POST /api/v1/auth/refresh` gives another.
  For a token that lasts, send `POST /api/v1/me/claim` and then `POST /api/v1/me/tokens`.
  To change tokens, press **Logout** under **Authorize** first.
- The note under an example says which calls must come first. An `{id}` in a path is the `id` in
  the answer that made the thing.
- Replace anything in angle brackets. A field's name, such as `<refresh>`, stands for that field of
  an earlier answer. For the rest, see the note.
- The calls are real: they make accounts and games on this server.
- This page cannot show the two streams or open the socket. Nor can it send a body with a DELETE,
  so it deletes only an account that has no password.
""",
    "VERSION": "1",
    "TAGS": [
        {"name": "accounts", "description": "Signing in, and the caller's own account."},
        {"name": "friends", "description": "Friends, requests, and who is online."},
        {"name": "games", "description": "Starting, playing, watching and checking games."},
        {"name": "invites", "description": "Tables that are still filling."},
        {"name": "tournaments", "description": "Round robins and Swiss tournaments."},
        {"name": "chat", "description": "Talk in a game or a tournament."},
        {"name": "leaderboards", "description": "Ratings, wins and high scores."},
        {"name": "Dice API", "description": "Casual Pig, for clients of that format."},
        {"name": "Yahtzee API", "description": "Two-person Yahtzee, for clients of that format."},
        {"name": "GaaS lobby", "description": "What the lobby and its frame call."},
    ],
    "OAS_VERSION": "3.1.0",
    "SCHEMA_PATH_PREFIX": "/api/v1",
    "SERVE_INCLUDE_SCHEMA": False,
    "SERVE_AUTHENTICATION": [],
    "SWAGGER_UI_DIST": "SIDECAR",
    "SWAGGER_UI_FAVICON_HREF": "SIDECAR",
    "SWAGGER_UI_SETTINGS": {
        "deepLinking": True,
        "validatorUrl": None,
        "persistAuthorization": True,
        "tryItOutEnabled": True,
        "defaultModelsExpandDepth": 0,
    },
    "SORT_OPERATIONS": "core.api.examples.as_written",
    "POSTPROCESSING_HOOKS": [
        "server.site.schema.rules.add_rules",
        "server.site.schema.errors.add_errors",
    ],
}
