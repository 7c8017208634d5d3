"""The MCP client: other people's servers, the tools that they list, and calls to them."""
