from mcp import Client
from mcp.client import Transport
from mcp_types import Implementation


def client_over(transport: Transport) -> Client:
    """It has no callback, so a server cannot ask for the model, a file or the customer's attention."""
    return Client(
        transport,
        client_info=Implementation(name="Comptoir", version="1"),
        cache=None,  # A cached list would hide a change.
        validate_tool_results=False,  # That would run a schema that nobody has read.
    )
