"""The route by which a customer gets a copy of their data."""

from django.http import FileResponse

from assistant.api.routes import SignedRequest, a_file, answers, api
from assistant.customers.rights.export import Export
from assistant.customers.rights.holdings import Holdings
from assistant.plumbing import limits


@api.get("/export", response=answers(200, None, 404, 429), openapi_extra=a_file("application/json"))
def read_export(request: SignedRequest) -> FileResponse:
    """All of the customer's own data, as one JSON value, with their files in base64."""
    limits.count_download(request.auth.pk)
    return Export(Holdings.of(request.auth), request.auth.actor).as_download(is_zip=False)
