"""An invented carrier's MCP server, run as a script: `python -P carrier.py TIME_ZONE`. It needs no Django."""

import json
import sys
from datetime import date, datetime, timedelta
from pathlib import Path
from typing import Any
from zoneinfo import ZoneInfo

import anyio
import mcp_types as types
import yaml
from mcp.server import Server
from mcp.server.stdio import stdio_server

SHOP = yaml.safe_load(Path(__file__).with_name("shop.yaml").read_text(encoding="utf-8"))
CARRIER = SHOP["carrier"]
ORDERS = {
    order["tracking"]: order for each in SHOP["customers"] for order in each["orders"] if "tracking" in order
}


def track_parcel(tracking_number: str, today: date) -> dict[str, Any]:
    def days_ago(days: int) -> str:
        return (today - timedelta(days=days)).isoformat()

    number = "".join(tracking_number.split()).upper()
    parcel = {"status": "unknown", "place": None, "last_scan_on": None, "expected_on": None}
    if order := ORDERS.get(number):
        if "delivered" in order:
            parcel |= {"status": "delivered", "place": CARRIER["destination"]}
            parcel |= {"last_scan_on": days_ago(order["delivered"])}
        else:
            parcel |= {
                "status": "delayed" if order["expected"] > 0 else "in_transit",
                "place": CARRIER["depot"],
                "last_scan_on": days_ago(1),
            }
            parcel |= {"expected_on": days_ago(order["expected"])}
    return {"tracking_number": number, **parcel}


async def _list_tools(_context: Any, _page: Any) -> types.ListToolsResult:
    tool = dict(CARRIER["tool"])
    return types.ListToolsResult(tools=[types.Tool(input_schema=tool.pop("schema"), **tool)])


async def _call_tool(_context: Any, call: types.CallToolRequestParams) -> types.CallToolResult:
    number = (call.arguments or {}).get("tracking_number")
    if call.name != CARRIER["tool"]["name"] or not isinstance(number, str):
        fix = types.TextContent(text="Call track_parcel, with a tracking_number.")
        return types.CallToolResult(content=[fix], is_error=True)
    parcel = track_parcel(number, datetime.now(ZoneInfo(sys.argv[1])).date())
    return types.CallToolResult(
        content=[types.TextContent(text=json.dumps(parcel))], structured_content=parcel
    )


async def _serve() -> None:
    server = Server("Invented carrier", on_list_tools=_list_tools, on_call_tool=_call_tool)
    async with stdio_server() as (reading, writing):
        await server.run(reading, writing, server.create_initialization_options())


if __name__ == "__main__":
    anyio.run(_serve)
