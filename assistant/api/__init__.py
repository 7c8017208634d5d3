"""The door for programs: the JSON API, the MCP server and monitoring. They act as the pages do."""
