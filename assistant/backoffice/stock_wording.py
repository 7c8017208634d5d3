"""Django fills a model's name into its sentences, which French cannot take: "Ajout de utilisateur".

So a stock page gets a title that is whole, and its messages get a French that needs no gender or elision.
"""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.http import HttpRequest
from django.utils.text import capfirst
from django.utils.translation import gettext, gettext_noop
from django.utils.translation import gettext_lazy as _

ADD_TITLES = {
    "User": _("Add a colleague"),
    "Group": _("Add a group"),
    "AccessToken": _("Make an MCP token"),
    "SavedReply": _("Add a saved reply"),
    "Article": _("Write an article"),
}
# Django's own messages. Listing them puts them in our catalogue, which is read before Django's.
REWORDED = (
    gettext_noop("The {name} “{obj}” was added successfully."),
    gettext_noop("The {name} “{obj}” was added successfully. You may add another {name} below."),
    gettext_noop("The {name} “{obj}” was changed successfully."),
    gettext_noop("The {name} “{obj}” was changed successfully. You may edit it again below."),
    gettext_noop("The {name} “{obj}” was changed successfully. You may add another {name} below."),
    gettext_noop("The %(name)s “%(obj)s” was deleted successfully."),
    gettext_noop("You may edit it again below."),
    gettext_noop("Successfully deleted %(count)d %(items)s."),
    gettext_noop("Delete selected %(verbose_name_plural)s"),
    gettext_noop("Select all %(total_count)s %(module_name)s"),
    gettext_noop("Cannot delete %(name)s"),
    gettext_noop("%(name)s with ID “%(key)s” doesn’t exist. Perhaps it was deleted?"),
    gettext_noop("%(name)s object with primary key %(key)r does not exist."),
    gettext_noop("%(model_name)s with this %(field_label)s already exists."),
    gettext_noop("%(model_name)s with this %(field_labels)s already exists."),
    gettext_noop("Changed {fields}."),
    gettext_noop("Select all objects on this page for an action"),
    gettext_noop("Select this object for an action - {}"),
)


def with_whole_titles(view: Callable[..., Any]) -> Callable[..., Any]:
    @wraps(view)
    def wrapper(request: HttpRequest, *args: Any, **kwargs: Any) -> Any:
        response = view(request, *args, **kwargs)
        context = getattr(response, "context_data", None) or {}
        if opts := context.get("opts"):
            name, add_title = opts.verbose_name, ADD_TITLES.get(opts.object_name, _("Add"))
            whole = {
                gettext("Add %s") % name: add_title,
                gettext("Change %s") % name: capfirst(name),
                gettext("View %s") % name: capfirst(name),
            }
            if "cl" in context:
                whole[context["cl"].title] = capfirst(opts.verbose_name_plural)
            title = context.get("title", "")
            context |= {"title": whole.get(str(title), title), "add_title": add_title}
        return response

    return wrapper
