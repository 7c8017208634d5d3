"""No French page reads as a sentence of Django's with a model's name filled in."""

import re

from django.contrib import admin as django_admin
from django.contrib.auth.models import Group
from django.urls import reverse

from assistant.backoffice.stock_wording import ADD_TITLES

FILLED_IN = re.compile(
    r"[Oo]bjet|Sélectionnez|(?:Ajout|Modification|Affichage)(?: de|\s:)|Ajouter (?!une?\b)\w"
)


def test_each_page_that_adds_has_a_whole_title(admin_client, rf, admin_user):
    request = rf.get("/")
    request.user = admin_user
    for model, page in django_admin.site._registry.items():
        if page.has_add_permission(request):
            assert model.__name__ in ADD_TITLES
            for view in ("add", "changelist"):
                address = reverse(f"admin:{model._meta.app_label}_{model._meta.model_name}_{view}")
                assert not FILLED_IN.findall(
                    admin_client.get(address, headers={"Accept-Language": "fr"}).text
                )


def test_a_message_needs_no_gender(admin_client):
    french = {"headers": {"Accept-Language": "fr"}, "follow": True}
    added = admin_client.post("/admin/auth/group/add/", {"name": "Nuit"}, **french).text
    page = f"/admin/auth/group/{Group.objects.get(name='Nuit').pk}/"
    changed = admin_client.post(f"{page}change/", {"name": "Soir"}, **french).text
    deleted = admin_client.post(f"{page}delete/", {"post": "yes"}, **french).text

    assert "Ajout enregistré" in added and "Modifications enregistrées" in changed
    assert "Suppression effectuée" in deleted and "objet" not in added + changed + deleted
