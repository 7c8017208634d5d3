"""All that uses the MCP SDK. It takes a second to import, so `reaching` does that only when it must."""

import logging

from assistant.integrations.tool_servers.sdk.calls import ask

# The SDK's log messages quote addresses and what servers sent. Ours say what failed, without either.
for _name in ("mcp.client", "client", "httpx2"):
    logging.getLogger(_name).setLevel(logging.CRITICAL)
