"""Asks a carrier's MCP server where a parcel is, if the shop has one that answers in the documented form."""

from assistant import Json
from assistant.language.guided.plain_words import clip
from assistant.language.guided.turn import Turn

TOOL_SUFFIX = "__track_parcel"
MAX_PARCELS = 2


def latest_scans(turn: Turn, numbers: list[str]) -> list[str]:
    tool = next((name for name in sorted(turn.tools) if name.endswith(TOOL_SUFFIX)), None)
    if tool is None or not numbers:
        return []
    results = turn.call_each(tool, [{"tracking_number": number} for number in numbers[:MAX_PARCELS]])
    return list(dict.fromkeys(_describe(turn, result) for result in results))


def _describe(turn: Turn, result: Json) -> str:
    say = turn.say
    try:
        scan = result["result"]
        state = say(f"parcel_{scan['status']}")
        seen = say("last_scan", place=clip(scan["place"], 60), date=say.date(scan["last_scan_on"]))
        expected = [say("expected_on", date=say.date(scan["expected_on"]))] if scan.get("expected_on") else []
    except (KeyError, TypeError, ValueError, AttributeError):
        # An error, or another form: it is outside data.
        return say("no_scan")
    return " ".join([state, seen, *expected])
