"""Opens a link whose secret is in its fragment, as the page's script does."""

from urllib.parse import parse_qsl, urljoin

import lxml.html


def open_link(client, link, **options):
    """With Django's test client or with httpx's. Gives the answer to the POST."""
    address, _, fragment = link.partition("#")
    [form] = lxml.html.fromstring(client.get(address).text).forms
    fields = dict([*form.form_values(), *parse_qsl(fragment, keep_blank_values=True)])
    return client.post(urljoin(address, form.action), data=fields, **options)
