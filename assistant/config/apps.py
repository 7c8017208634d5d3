from django.apps import AppConfig
from django.contrib.admin.apps import AdminConfig
from django.db.models.signals import post_migrate
from django.utils.translation import gettext_lazy as _

from assistant.config.unknown_names import check_names


class AssistantConfig(AppConfig):
    name = "assistant"
    verbose_name = _("Customer service")

    def ready(self) -> None:
        check_names()
        # These use models, so they cannot be imported before the apps are ready.
        from assistant.audit.guards import install_guards  # noqa: PLC0415
        from assistant.config import first_rows, own_tools, registrations  # noqa: F401, PLC0415

        own_tools.load_own_tools()
        post_migrate.connect(install_guards, sender=self)
        post_migrate.connect(first_rows.add_first_rows, sender=self)


class BackofficeConfig(AdminConfig):
    default_site = "assistant.backoffice.site.BackofficeSite"
