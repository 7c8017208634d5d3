"""The forms of a staff account. Whoever can sign in has a role, and an address for their alerts."""

from typing import Any

from django import forms
from django.contrib.auth.forms import AdminUserCreationForm, UserChangeForm
from django.contrib.auth.models import Group, User
from django.utils.translation import gettext_lazy as _

_ROLES = {
    "Agents": (_("Agent"), _("Answers customers, decides requests and settles returns.")),
    "Supervisors": (
        _("Supervisor"),
        _("Does what an agent does, grants larger amounts, writes help and saved replies, reads reports."),
    ),
    "Operators": (
        _("Operator"),
        _("Reads the audit log and reports, exports or erases a customer's data. Cannot answer customers."),
    ),
}
_ADMINISTRATOR = (_("Administrator"), _("Does everything, and alone changes the settings and the accounts."))


def roles_of(staff: User) -> list[str]:
    names = [_ROLES[each.name][0] if each.name in _ROLES else each.name for each in staff.groups.all()]
    return [str(name) for name in ([_ADMINISTRATOR[0], *names] if staff.is_superuser else names)]


class RolesField(forms.ModelMultipleChoiceField):
    widget = forms.CheckboxSelectMultiple

    def label_from_instance(self, obj: Group) -> str:
        """A group that the shop made itself has only its name."""
        return " — ".join(map(str, _ROLES.get(obj.name, [obj.name])))


class _Colleague(forms.ModelForm):
    email = forms.EmailField(
        label=_("E-mail address"),
        required=False,
        max_length=254,
        help_text=_("Required. Alerts about waiting customers go there."),
    )
    groups = RolesField(Group.objects.order_by("pk"), label=_("Role"), required=False)
    is_superuser = forms.BooleanField(label=_ADMINISTRATOR[0], help_text=_ADMINISTRATOR[1], required=False)

    def clean(self) -> dict[str, Any]:
        """An account that cannot sign in needs neither, so that an old one can always be deactivated."""
        super().clean()
        entered = self.cleaned_data
        if not (entered.get("is_active", True) and entered.get("is_staff", True)):
            return entered
        if entered.get("email") == "":
            self.add_error("email", _("Give their e-mail address."))
        if not any(entered.get(name) for name in ("groups", "is_superuser", "user_permissions")):
            self.add_error(
                "groups", _("Choose a role, or tick Administrator: with none, they can open nothing.")
            )
        return entered


class NewAccountForm(_Colleague, AdminUserCreationForm):
    pass


class AccountForm(_Colleague, UserChangeForm):
    pass
