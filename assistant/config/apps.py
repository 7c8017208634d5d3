from importlib import import_module

from django.apps import AppConfig
from django.db.models.signals import post_migrate
from django.utils.translation import gettext_lazy as _


class AssistantConfig(AppConfig):
    name = "assistant"
    verbose_name = _("Customer service")

    def ready(self) -> None:
        import_module("assistant.config.unknown_names").check_names()
        # These use models, so they cannot be imported before the apps are ready.
        import_module("assistant.audit.background")
        import_module("assistant.audit.receivers")
        import_module("assistant.dashboard.rollups")
        import_module("assistant.knowledge.help.vectors")
        import_module("assistant.integrations.shop.credit")
        import_module("assistant.integrations.shop.events")
        import_module("assistant.integrations.shop.sync")
        import_module("assistant.integrations.tool_servers.listings")
        import_module("assistant.integrations.uploads.work")
        import_module("assistant.backoffice.admin")
        import_module("assistant.config.celery")
        import_module("assistant.config.checks")
        import_module("assistant.gate.follow_ups")
        import_module("assistant.customers.mail.sending")
        import_module("assistant.customers.rights.retention")
        import_module("assistant.demo.mailbox")
        import_module("assistant.config.own_tools").load_own_tools()
        post_migrate.connect(import_module("assistant.audit.guards").install_guards, sender=self)
        post_migrate.connect(import_module("assistant.config.first_rows").add_first_rows, sender=self)
