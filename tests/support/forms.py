"""A page's forms, filled in and sent as a browser would."""

from bs4 import BeautifulSoup


class OpenForm:
    def __init__(self, client, address, markup):
        self.client, self.page, self.markup = client, address, markup
        self.address = markup.get("action", "").partition("#")[0] or address
        self.values = {}
        for control in markup.select("input[name], textarea[name], select[name]"):
            if sent := _sent_by(control):
                self.values.setdefault(control["name"], []).extend(sent)

    def __getitem__(self, name):
        return self.values.get(name, [""])[0]

    def send(self, **typed):
        """None unticks a box."""
        data = {name: value for name, value in (self.values | typed).items() if value is not None}
        return self.client.post(self.address, data)

    def in_answer(self, response, having="[name=opened]"):
        return next(each for each in forms_in(self.client, self.page, response) if each.markup.select(having))


def forms_in(client, address, response):
    found = BeautifulSoup(response.text, "html.parser").select(
        "#content form[method=post]:not(#changelist-form)"
    )
    return [OpenForm(client, address, markup) for markup in found]


def open_form(client, address, having="[name=opened]"):
    forms = forms_in(client, address, client.get(address))
    return next(each for each in forms if each.markup.select(having))


def refusal_in(response):
    found = BeautifulSoup(response.text, "html.parser").select_one(".refusal")
    return " ".join(found.text.split()) if found else ""


def _sent_by(control):
    if control.has_attr("disabled") or control.get("type") in ("submit", "file"):
        return []
    if control.name == "textarea":
        return [control.text.removeprefix("\n").replace("\n", "\r\n")]
    if control.name == "select":
        first = [] if control.has_attr("multiple") else control.select("option")[:1]
        return [each["value"] for each in control.select("option[selected]") or first]
    if control.get("type") in ("checkbox", "radio"):
        return [control.get("value", "on")] if control.has_attr("checked") else []
    return [control.get("value", "")]
