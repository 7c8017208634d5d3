"""Django's settings and ours. `docs/hosting/settings.md` describes each variable."""

import logging
from pathlib import Path
from urllib.parse import urlsplit

from csp.constants import NONE, SELF

from assistant.config import databases, mcp_programs
from assistant.config import environment as env
from orders import languages

env.load_env_file()
PACKAGE_DIR = Path(__file__).resolve().parent.parent

# Data

DEMO = env.flag("COMPTOIR_DEMO")
DEMO_DAYS = env.number("COMPTOIR_DEMO_DAYS", 30, least=0, most=365)
DATA_DIR = env.data_folder(demo=DEMO)
SERVING_LOCK = DATA_DIR / "serving.lock"
MOVED_MARKER = DATA_DIR / "moved-to-postgresql"
# The demo's logins must never reach a real shop's database.
DATABASE_URL = env.unused("DATABASE_URL") if DEMO else env.database_url("DATABASE_URL")
REDIS_URL = env.unused("REDIS_URL") if DEMO else env.redis_url("REDIS_URL", has_postgresql=bool(DATABASE_URL))
EMBEDDED_DATABASE = databases.sqlite(DATA_DIR)
DATABASE_FILE_NAME = EMBEDDED_DATABASE["NAME"].name
_connections = env.number("COMPTOIR_DATABASE_CONNECTIONS", 10, least=2)
if DATABASE_URL:
    DATABASES = {"default": databases.postgresql(DATABASE_URL, connections=_connections)}
elif MOVED_MARKER.exists():
    _fix = f"this shop has moved, so set it. To go back, delete {MOVED_MARKER}."
    raise env.WrongSetting("DATABASE_URL", _fix)
else:
    env.prepare_folder(DATA_DIR, demo=DEMO)
    DATABASES = {"default": EMBEDDED_DATABASE}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

# Secrets

_shop = {"has_postgresql": bool(DATABASE_URL), "is_new": not EMBEDDED_DATABASE["NAME"].exists()}
SECRET_KEY = env.secret("SECRET_KEY", DATA_DIR, **_shop)
SHOP_SECRET = env.secret("COMPTOIR_SHOP_SECRET", DATA_DIR, **_shop)
AUDIT_KEY = env.secret("COMPTOIR_AUDIT_KEY", DATA_DIR, **_shop)
METRICS_TOKEN = env.text("COMPTOIR_METRICS_TOKEN")

# The model

MODEL_URL = env.url("COMPTOIR_MODEL_URL", ["http", "https"], "http://127.0.0.1:11434/v1")
MODEL_KEY = env.text("COMPTOIR_MODEL_KEY")
MODEL = env.model("COMPTOIR_MODEL", MODEL_URL, MODEL_KEY, default="guided")
MODEL_PRICES = env.prices("COMPTOIR_MODEL_PRICES")
FALLBACK_MODEL_URL = env.url("COMPTOIR_FALLBACK_MODEL_URL", ["http", "https"], "http://127.0.0.1:11434/v1")
FALLBACK_MODEL_KEY = env.text("COMPTOIR_FALLBACK_MODEL_KEY")
FALLBACK_MODEL = env.model("COMPTOIR_FALLBACK_MODEL", FALLBACK_MODEL_URL, FALLBACK_MODEL_KEY, default="")
FALLBACK_MODEL_PRICES = env.prices("COMPTOIR_FALLBACK_MODEL_PRICES")
GUIDED_FALLBACK = env.flag("COMPTOIR_GUIDED_FALLBACK", default=True)
CONTEXT_TOKENS = env.number("COMPTOIR_CONTEXT_TOKENS", 16_000, least=3000)
TURN_SECONDS = env.number("COMPTOIR_TURN_SECONDS", 120)
TURN_THREADS = env.number("COMPTOIR_TURN_THREADS", 32)
EMBEDDER, EMBEDDER_URL, EMBEDDER_KEY = env.embedder("COMPTOIR_EMBEDDER", MODEL, MODEL_URL, MODEL_KEY)
TOOL_MODULES = env.modules("COMPTOIR_TOOLS")
SKILLS_DIR = env.folder("COMPTOIR_SKILLS_DIR")

# Mail

EMAIL_URL = env.unused("EMAIL_URL") if DEMO else env.text("EMAIL_URL")  # Its addresses are invented.
EMAIL_AUTHORITY = ""
globals().update(env.mail_server("EMAIL_URL") if EMAIL_URL else {})
if DEMO:
    EMAIL_BACKEND = "assistant.demo.mailbox.Backend"
EMAIL_TIMEOUT = 20
MAIL_FROM = env.address("COMPTOIR_MAIL_FROM")

# Background work

SWEEP_SECONDS = 2
UPKEEP_SECONDS = 300
JOB_QUEUES = ("mail", "indexing", "sync")
QUEUES = ("turns", "periodic", *JOB_QUEUES)
ALIVE_FILE = Path(env.text("COMPTOIR_ALIVE_FILE")) if env.text("COMPTOIR_ALIVE_FILE") else None
CELERY_BROKER_URL = REDIS_URL
CELERY_BROKER_CONNECTION_MAX_RETRIES = None
CELERY_BROKER_TRANSPORT_OPTIONS = {"max_retries": 0, "socket_connect_timeout": 1, "socket_timeout": 2}
CELERY_TASK_PUBLISH_RETRY_POLICY = {"max_retries": 1, "interval_start": 0}  # Then the sweeper retries.
CELERY_TASK_QUEUES = {name: {"exchange": name, "routing_key": name} for name in QUEUES}
CELERY_TASK_ROUTES = {f"{name}.*": {"queue": name} for name in QUEUES}
CELERY_TASK_DEFAULT_QUEUE = "periodic"
CELERY_TASK_IGNORE_RESULT = True
CELERY_WORKER_POOL = "threads"  # A turn mostly waits for its model.
CELERY_WORKER_CONCURRENCY = TURN_THREADS
CELERY_WORKER_PREFETCH_MULTIPLIER = 1
CELERY_WORKER_ENABLE_REMOTE_CONTROL = False
CELERY_BEAT_SCHEDULER = "celery.beat:Scheduler"  # In memory: there is no file to lose or corrupt.
CELERY_BEAT_SCHEDULE = {
    name: {"task": name, "schedule": seconds, "options": {"expires": 5 * seconds}}
    for name, seconds in {"periodic.sweep": SWEEP_SECONDS, "periodic.upkeep": UPKEEP_SECONDS}.items()
}

# Limits

MESSAGES_PER_CUSTOMER = env.number("COMPTOIR_MESSAGES_PER_CUSTOMER", 60)
MESSAGES_PER_ADDRESS = env.number("COMPTOIR_MESSAGES_PER_ADDRESS", 1200)
STREAMS_PER_CUSTOMER = env.number("COMPTOIR_STREAMS_PER_CUSTOMER", 10)
STREAMS_PER_ADDRESS = env.number("COMPTOIR_STREAMS_PER_ADDRESS", 200)
STREAMS_PER_PROCESS = env.number("COMPTOIR_STREAMS_PER_PROCESS", 5000)
WITHDRAWALS_PER_ADDRESS = env.number("COMPTOIR_WITHDRAWALS_PER_ADDRESS", 60)
GUESTS_PER_ADDRESS = env.number("COMPTOIR_GUESTS_PER_ADDRESS", 120)
CODES_PER_ADDRESS = env.number("COMPTOIR_CODES_PER_ADDRESS", 30)
FILES_PER_ADDRESS = env.number("COMPTOIR_FILES_PER_ADDRESS", 300)
REQUESTS_PER_TOKEN = env.number("COMPTOIR_REQUESTS_PER_TOKEN", 300)
LOGIN_ATTEMPTS = env.number("COMPTOIR_LOGIN_ATTEMPTS", 10)

# The web

WEB_THREADS = env.number("COMPTOIR_WEB_THREADS", 8)
DEBUG = env.flag("COMPTOIR_DEBUG")
HOST = env.text("COMPTOIR_HOST", "127.0.0.1")
PORT = env.number("COMPTOIR_PORT", 8000)
TRUSTED_PROXIES = env.networks("COMPTOIR_TRUSTED_PROXIES", "127.0.0.1,::1")
PUBLIC_URL = env.unused("COMPTOIR_PUBLIC_URL") if DEMO else env.public_url("COMPTOIR_PUBLIC_URL")
_public = urlsplit(PUBLIC_URL)
ALLOWED_HOSTS = ["localhost", "127.0.0.1", "[::1]", *filter(None, [_public.hostname])]
CSRF_TRUSTED_ORIGINS = [PUBLIC_URL] if PUBLIC_URL else []
SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = SECURE_SSL_REDIRECT = _public.scheme == "https"
SECURE_SSL_HOST = _public.netloc or None
SECURE_HSTS_SECONDS = 30 * 24 * 3600 if SECURE_SSL_REDIRECT else 0
SECURE_HSTS_INCLUDE_SUBDOMAINS = SECURE_HSTS_PRELOAD = SECURE_SSL_REDIRECT
# Cookies ignore ports, so the usual names would clash with another Django site on this host.
SESSION_COOKIE_NAME = "comptoir_staff"
CSRF_COOKIE_NAME = "comptoir_csrf"
LANGUAGE_COOKIE_NAME = "comptoir_language"
SESSION_COOKIE_AGE = 12 * 3600
DATA_UPLOAD_MAX_MEMORY_SIZE = 256 * 1024
CONTENT_SECURITY_POLICY = {
    "DIRECTIVES": {
        "default-src": [SELF],
        "base-uri": [NONE],
        "object-src": [NONE],
        "form-action": [SELF],
        "frame-ancestors": [NONE],
    }
}
ROOT_URLCONF = "assistant.config.urls"
LOGIN_URL = "admin:login"
AUTHENTICATION_BACKENDS = ["assistant.backoffice.two_factor.sessions.StaffBackend"]
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{name}Validator"}
    for name in ("UserAttributeSimilarity", "MinimumLength", "CommonPassword", "NumericPassword")
]

INSTALLED_APPS = [
    "django.contrib.contenttypes",
    "django.contrib.auth",
    "orders",
    "assistant.config.apps.AssistantConfig",
    "assistant.config.apps.BackofficeConfig",
    "django.contrib.sessions",
    "django.contrib.messages",
    "django.contrib.staticfiles",
    "django_htmx",
]
MIDDLEWARE = [
    "assistant.config.middleware.probes",
    "assistant.config.middleware.request_log",
    "assistant.config.middleware.PlainRefusals",
    "assistant.config.middleware.body_limit",
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "csp.middleware.CSPMiddleware",
    "assistant.chat.widget.frame_requests",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.locale.LocaleMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "assistant.backoffice.two_factor.sessions.complete_sign_ins_only",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "django_htmx.middleware.HtmxMiddleware",
]
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        # A wheel carries the templates inside the package, where APP_DIRS finds them.
        "DIRS": [
            *([] if (PACKAGE_DIR / "templates").is_dir() else [PACKAGE_DIR.parent / "templates"]),
            PACKAGE_DIR / "request_kinds",  # A kind keeps its own in its folder.
        ],
        "APP_DIRS": True,
        "OPTIONS": {
            "builtins": [
                "django.templatetags.i18n",
                "assistant.customers.presentation.filters",
                "assistant.customers.presentation.promises",
                "assistant.customers.presentation.tags",
            ],
            "libraries": {"list_filters": "assistant.backoffice.list_filters"},
            "context_processors": [
                "django.template.context_processors.i18n",
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
                "assistant.customers.presentation.tags.shop_rules",
            ],
        },
    }
]
STATIC_URL = "/static/"
WHITENOISE_USE_FINDERS = True  # No collectstatic step.

# Language and time

LANGUAGES = sorted(languages.LANGUAGES.items())
LANGUAGE_CODE = env.one_of("COMPTOIR_LANGUAGE", sorted(languages.LANGUAGES), "en")
LOCALE_PATHS = [PACKAGE_DIR / "locale"]
TIME_ZONE = env.time_zone("COMPTOIR_TIME_ZONE", "Europe/Paris")
USE_TZ = True
FORMAT_MODULE_PATH = "assistant.config.formats"

# Tool servers

MCP_PROGRAMS = mcp_programs.declared("COMPTOIR_MCP_PROGRAMS")
if DEMO:
    MCP_PROGRAMS |= mcp_programs.of_the_demo(TIME_ZONE)

# Logs

_format = env.one_of("COMPTOIR_LOG_FORMAT", ["json", "plain"], "json" if DATABASE_URL else "plain")
JSON_LOGS = _format == "json"
_level = env.one_of("COMPTOIR_LOG_LEVEL", ["info", "warning", "error"], "info" if JSON_LOGS else "warning")
LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {
        "json": {"()": "assistant.plumbing.logs.JsonFormatter"},
        "plain": {"format": "%(asctime)s %(levelname)s %(name)s: %(message)s"},
    },
    "handlers": {
        "console": {"class": "logging.StreamHandler", "formatter": "json" if JSON_LOGS else "plain"}
    },
    "root": {"handlers": ["console"], "level": "WARNING"},
    "loggers": {"assistant": {"level": _level.upper()}, "django": {"handlers": [], "level": "ERROR"}},
}
logging.captureWarnings(JSON_LOGS)
