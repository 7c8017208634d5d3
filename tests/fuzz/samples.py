"""What each parser's fuzzing starts from: pairs of a kind (a provider, or a file's name) and its bytes."""

import json
import zipfile

from fpdf import FPDF

from tests.language.llm import wire
from tests.orders import exports
from tests.support.scripted import DONE, calls, chunk, say
from tests.support.skills import skill_text, zipped

ORDER_CSV = f"""\
order_number,email,name,ordered_at,delivered_at,status,currency,sku,title,quantity,unit_price,discount,\
shipping,tracking_number
1042,zoe@example.com,Zoé,{exports.DAY},{exports.DAY},delivered,EUR,007,Lampe,1,72.00,5.00,6.00,6A123
1042,,,,,,,,Bol,2,"12,00 €",,,
1043,ben@example.com,Ben,4 mars 2024,,shipped,JPY,,Vase,3,1200,,,
"""
MARKDOWN = """\
---
title: "Retours"
id: returns
lang: fr
---
# Retours
Sous **30 jours**, ~~20 €~~ <s>15 €</s>. Voir [les frais](fees.md#cost), <mailto:a@example.com>. <!-- x -->

## Frais ?
| Pays | Prix |
|---|--:|
| France | 4,90 €<br>ou `0` |

1. Emballez &amp; ![a](a.png)
   - [Appelez](tel:+33100000000)
> Merci
"""
HTML = """\
<html lang="en"><meta charset="latin-1"><title>Help</title><nav>Menu</nav><main><h1>Delivery</h1>
<p>It costs <del>5</del> 4<sup>90</sup>. <a href="/fees" title="Fees">Fees</a><br><code>x</code></p>
<details><summary>When?</summary><ol start="2"><li>Soon<ul><li>Very</li></ul></li></ol></details>
<dl><dt>A</dt><dt>B</dt><dd>Both</dd></dl><button aria-expanded="false">Why?</button><pre>a</pre>
<table><thead><tr><th colspan="2">Zone</th></tr></thead><tr><td rowspan="2">EU</td><td>9</td></tr>
<tr><td><b>12</b></td></tr></table><blockquote><h2>Note</h2></blockquote></main></html>
"""


def streams():
    detail = {"type": "reasoning.text", "index": 0, "text": "Hm", "signature": "s"}
    call = {"id": "c", "function": {"name": "a", "arguments": "{"}, "extra_content": {"google": {"s": "x"}}}
    usage = {"prompt_tokens": 9, "completion_tokens": 2, "prompt_tokens_details": {"cached_tokens": 1}}
    error = wire.events({"type": "error", "error": {"message": "Busy", "code": 503}})
    chat = [
        say("<think>Hm </think> Hello 😀"),
        calls(("lookup_order", {"order_number": "1"}), ("list_orders", {})),
        [
            chunk({"reasoning_details": [detail], "reasoning_content": "Hm", "tool_calls": [call]}),
            chunk({"content": [{"type": "thinking", "thinking": [{"type": "text", "text": "Hm"}]}]}),
            chunk({"tool_calls": [{"function": {"arguments": "}"}}]}, "stop"),
            *wire.events({"usage": usage}),
            DONE,
        ],
        error,
    ]
    thinking = (
        {"type": "thinking", "thinking": ""},
        {"type": "thinking_delta", "thinking": "Hm"},
        {"type": "signature_delta", "signature": "s"},
    )
    tool_use = (
        {"type": "tool_use", "id": "c", "name": "a", "input": {}},
        {"type": "input_json_delta", "partial_json": '{"a": 1}'},
    )
    items = wire.responses(
        {"type": "reasoning", "summary": [], "encrypted_content": "e"},
        wire.message_item("Hi", phase="commentary"),
        {"type": "function_call", "call_id": "c", "name": "a", "arguments": "{}"},
        usage={"input_tokens": 3, "output_tokens": 2},
    )
    by_provider = {
        **dict.fromkeys(("compatible", "gemini", "openrouter", "deepseek"), chat),
        "anthropic": [
            wire.anthropic(thinking, wire.text_block("Hi"), tool_use, usage={"input_tokens": 3}),
            error,
        ],
        "openai": [wire.events({"type": "response.output_text.delta", "delta": "Hi"}) + items, error],
    }
    return [(provider, b"".join(each)) for provider, bodies in by_provider.items() for each in bodies]


def prompted():
    answer = json.dumps({"answer": 'Voilà "it" 😀\nBye'})
    call = json.dumps({"tool": "lookup_order", "arguments": {"order_number": "1", "items": [{"line": 1}]}})
    texts = [answer, call, f"<think>Hm</think>```json\n{answer}\n```", f"So:\n{call}\n{answer}", "Hello"]
    return [("prompted", text) for text in texts]


def order_tables():
    tables = [exports.shopify(), exports.webtoffee(), exports.woocommerce_items(), exports.french_csv()]
    return [("orders.csv", table) for table in (ORDER_CSV, *tables)]


def order_json():
    fee, refund = {"name": "Gift", "total": "-1.00", "total_tax": "0"}, {"id": 1, "total": "-12.00"}
    more = {"refunds": [refund], "fee_lines": [fee], "date_modified_gmt": f"{exports.DAY}T12:00:00"}
    return [("orders.json", exports.rest()), ("orders.json", exports.rest(total="101.00", **more))]


def workbooks():
    rows = exports.sheet_xml(exports.FRENCH_ROWS)
    others = '<row r="9"><c t="b"><v>1</v></c><c t="e"><v>#REF!</v></c><c t="d"><v>2024-03-04</v></c></row>'
    return [("orders.xlsx", exports.workbook(rows)), ("orders.xlsx", exports.workbook("", rows + others))]


def help_files():
    row = {"id": "a", "title": "When?", "body": "<p>In <b>two</b> days.</p>", "lang": "en"}
    return [
        ("a.md", MARKDOWN),
        ("a.html", HTML),
        ("a.txt", "Livraison\n\nQuand ?\nSous deux jours, partout\nen France.\n\n- Lundi\n2) Mardi\n"),
        ("a.csv", 'id;question;réponse;langue\na;Quand ?;"Sous <b>deux</b>\njours";fr\n;Où ?;Ici;\n'),
        ("a.jsonl", f"{json.dumps(row)}\n{json.dumps(row | {'id': None})}\n"),
        ("a.json", json.dumps({"faqs": [row]})),
        ("a.pdf", _pdf()),
    ]


def _pdf():
    document = FPDF()
    document.set_compression(False)
    for number in (1, 2):
        document.add_page()
        for style, size, text in (
            ("B", 18, "Returns"),
            ("", 11, "Send it back-\nwards."),
            ("", 8, f"{number}"),
        ):
            document.set_font("helvetica", style, size)
            document.multi_cell(0, text=text, new_x="LEFT")
    with document.table([("Zone", "Price"), ("EU", "9")]):
        pass
    return bytes(document.output())


def skills():
    more = "allowed-tools: [a, b]\nmetadata:\n  note: |\n    Use when: late\nlicense: 'x'\n"
    files = {
        "gift-wrap/SKILL.md": skill_text(),
        "gift-wrap/references/é.md": "Red.",
        "gift-wrap/scripts/a": "",
    }
    return [
        ("SKILL.md", skill_text(more=more)),
        ("SKILL.md", skill_text(description='"Wrapping\\u00e9"').encode("utf-16")),
        ("a.zip", zipped(files)),
        ("a.zip", zipped(files, zipfile.ZIP_STORED)),
    ]


def expressions():
    texts = ["(2 * 19.90) - 15%", "20% of 80", "1,5 × 2 ÷ 3", "-2**-3 + (.5 - 7) / 3", "2**3**2 * 9", "9^120"]
    return [("sum", text) for text in texts]
