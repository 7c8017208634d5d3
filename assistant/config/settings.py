"""Django's settings and ours. `docs/settings.md` describes each variable."""

from pathlib import Path
from urllib.parse import urlsplit

from csp.constants import NONE, SELF

from assistant.config import environment as env

env.load_env_file()
PACKAGE_DIR = Path(__file__).resolve().parent.parent

# Data

DEMO = env.flag("COMPTOIR_DEMO")
DATA_DIR = env.data_folder(demo=DEMO)
env.prepare_folder(DATA_DIR, demo=DEMO)
DATABASES = {
    "default": {
        "ENGINE": "django.db.backends.sqlite3",
        "NAME": DATA_DIR / "comptoir.sqlite3",
        # IMMEDIATE takes the write lock when a transaction starts, which stands in for row locks.
        "OPTIONS": {"transaction_mode": "IMMEDIATE", "timeout": 30},
    }
}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

# Secrets


def _secret(name: str) -> str:
    return env.text(name) or env.kept_secret(name, DATA_DIR)


SECRET_KEY = _secret("SECRET_KEY")
SHOP_SECRET = _secret("COMPTOIR_SHOP_SECRET")
AUDIT_KEY = _secret("COMPTOIR_AUDIT_KEY")

# The model

MODEL_URL = env.url("COMPTOIR_MODEL_URL", ["http", "https"], "http://127.0.0.1:11434/v1")
MODEL_KEY = env.text("COMPTOIR_MODEL_KEY")
MODEL = env.model("COMPTOIR_MODEL", MODEL_URL, MODEL_KEY)
TURN_SECONDS = env.number("COMPTOIR_TURN_SECONDS", 120)
TURN_THREADS = env.number("COMPTOIR_TURN_THREADS", 16)

# The web

WEB_THREADS = env.number("COMPTOIR_WEB_THREADS", 8)
DEBUG = env.flag("COMPTOIR_DEBUG")
PUBLIC_URL = env.url("COMPTOIR_PUBLIC_URL", ["http", "https"], "https://help.example.com").rstrip("/")
_public = urlsplit(PUBLIC_URL)
ALLOWED_HOSTS = ["localhost", "127.0.0.1", "[::1]", *filter(None, [_public.hostname])]
CSRF_TRUSTED_ORIGINS = [f"{_public.scheme}://{_public.netloc}"] if PUBLIC_URL else []
SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = _public.scheme == "https"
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
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{name}Validator"}
    for name in ("UserAttributeSimilarity", "MinimumLength", "CommonPassword", "NumericPassword")
]

INSTALLED_APPS = [
    "django.contrib.contenttypes",
    "django.contrib.auth",
    "orders",
    "assistant",
    "assistant.config.admin.BackofficeConfig",
    "django.contrib.sessions",
    "django.contrib.messages",
    "django.contrib.staticfiles",
    "django_htmx",
]
MIDDLEWARE = [
    "assistant.config.middleware.health",
    "assistant.config.middleware.body_limit",
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "csp.middleware.CSPMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.locale.LocaleMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "django_htmx.middleware.HtmxMiddleware",
]
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        # A wheel carries the templates inside the package, where APP_DIRS finds them.
        "DIRS": [] if (PACKAGE_DIR / "templates").is_dir() else [PACKAGE_DIR.parent / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "builtins": ["django.templatetags.i18n", "assistant.presentation.filters"],
            "context_processors": [
                "django.template.context_processors.i18n",
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ],
        },
    }
]
STATIC_URL = "/static/"
WHITENOISE_USE_FINDERS = True  # No collectstatic step.

# Language and time

LANGUAGES = [("en", "English"), ("fr", "Français")]
LANGUAGE_CODE = env.one_of("COMPTOIR_LANGUAGE", ["en", "fr"], "en")
LOCALE_PATHS = [PACKAGE_DIR / "locale"]
TIME_ZONE = env.time_zone("COMPTOIR_TIME_ZONE", "Europe/Paris")
USE_TZ = True

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"plain": {"format": "%(asctime)s %(levelname)s %(name)s: %(message)s"}},
    "handlers": {"console": {"class": "logging.StreamHandler", "formatter": "plain"}},
    "root": {"handlers": ["console"], "level": "WARNING"},
    "loggers": {"django": {"handlers": [], "level": "ERROR"}},
}
