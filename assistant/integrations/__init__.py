"""The links with other systems: shops, uploaded order files and MCP servers."""
