from django.conf import settings
from django.contrib import admin
from django.urls import include, path
from django.views.generic import RedirectView
from django.views.i18n import set_language

from assistant.api import outcomes, pushed_orders, shop_webhooks  # noqa: F401 - they add routes
from assistant.api.routes import api
from assistant.backoffice import attachments, first_run
from assistant.demo import carrier_pages, mailbox, storefront
from assistant.demo import views as demo

_file = admin.site.admin_view(attachments.file)
_your_site = RedirectView.as_view(pattern_name="admin:assistant_yoursite_changelist")
urlpatterns = [
    path("", demo.welcome if settings.DEMO else RedirectView.as_view(pattern_name="chat:home"), name="home"),
    path("", include("assistant.chat.urls")),
    path("demo/shop/", storefront.page, name="demo_shop"),
    path("demo/parcel/", carrier_pages.parcel, name="demo_parcel"),
    path("demo/label/", carrier_pages.label, name="demo_label"),
    path("demo/mail/", mailbox.page, name="demo_mail"),
    path("demo/mail/<int:number>.pdf", mailbox.attachment, name="demo_mail_file"),
    path("api/v1/", api.urls),
    path("webhooks/<int:connection_id>", shop_webhooks.receive, name="shop_webhook"),
    path("admin/trial/", admin.site.admin_view(first_run.trial), name="trial"),
    path("admin/your-site/", _your_site, name="your_site"),
    path("admin/files/<uuid:attachment_id>/", _file, name="staff_file"),
    path("admin/files/<uuid:attachment_id>/thumbnail/", _file, {"is_thumbnail": True}, "staff_thumbnail"),
    path("admin/", admin.site.urls),
    path("language/", set_language, name="set_language"),
]
