"""Streaming, reloads and lost connections, with a scripted model."""

import pytest
from playwright.sync_api import expect

from tests.support.customers import token
from tests.support.pages import intercepting, open_admin, open_chat, write
from tests.support.scripted import DONE, Pause, call, chunk, say, voucher_call

pytestmark = pytest.mark.slow_so_only_on("postgresql")


@pytest.fixture
def web(product, model):
    product.environment |= model.environment
    product.start_from_invented_shop()
    return product.serve()


def bubbles(page):
    return page.locator(".said:visible .bubble")


def test_the_tool_line_then_the_draft_show_and_a_reload_repeats_nothing(web, model, new_page):
    thinking, writing = Pause(), Pause()
    draft = [chunk({"content": "It "}), chunk({"content": "is "}), chunk({"content": "<b>"})]
    model.will(
        call("lookup_order", order_number="2042"),
        [thinking, *draft, writing, chunk({"content": "here."}, "stop"), DONE],
    )
    page = open_chat(new_page(), web.url)

    write(page, "Where is it?")
    expect(page.locator(".activity")).to_have_text("Looking up your order…")
    expect(page.locator(".patience")).to_be_hidden()
    # By a rule, since a late nudge may draw the element again, and its animation with it.
    page.evaluate("""() => {
        document.adoptedStyleSheets = [new CSSStyleSheet()];
        document.adoptedStyleSheets[0].replaceSync(".patience { animation-delay: 0s !important; }");
    }""")
    expect(page.get_by_text("This is taking longer than usual.")).to_be_in_viewport()
    thinking.release()
    expect(page.locator("#draft")).to_have_text("It is <b>")
    page.locator("#composer textarea").fill("Half a thought")
    page.reload()
    writing.release()

    expect(bubbles(page)).to_have_text(["Where is it?", "It is <b>here."])
    expect(page.locator(".card.order")).to_have_count(1)
    expect(page.locator("#composer textarea")).to_have_value("Half a thought")


def test_a_wide_table_is_drawn_while_it_streams_and_fits_a_phone(web, model, new_page):
    writing, table = (
        Pause(),
        "".join(f"| {cell} " * 8 + "|\n" for cell in ("Description", "---", "earthenware")),
    )
    model.will([chunk({"content": f"## Orders\n{table}"}), writing, chunk({}, "stop"), DONE])
    page = open_chat(new_page(viewport={"width": 360, "height": 640}), web.url)

    write(page, "Where are they?")
    expect(page.locator("#draft td")).to_have_count(8)
    writing.release()

    expect(page.locator("#log .markdown h2")).to_have_text("Orders")
    box = page.locator("#log table").bounding_box()
    assert box["x"] + box["width"] <= 360


def test_what_is_typed_before_the_script_arrives_is_kept(web, new_page):
    page, held = new_page(), []
    page.route("**/chat/chat*.js", lambda route: held.append(route))
    with page.expect_request("**/chat/chat*.js"):
        page.goto(f"{web.url}/chat/?token={token('alex@example.com')}", wait_until="commit")
    page.locator("#composer textarea").fill("Half a thought")
    while not held:
        page.wait_for_timeout(10)
    held.pop().continue_()

    page.locator("#log[data-is-live]").wait_for(state="attached")
    expect(page.locator("#composer textarea")).to_have_value("Half a thought")


def test_messages_written_while_the_server_is_down_arrive_once(web, new_page):
    page = open_chat(new_page(), web.url)
    web.stop()
    write(page, "Anyone there?")
    expect(page.locator("#offline")).to_be_visible()

    web.start()
    page.reload()

    expect(bubbles(page)).to_have_text(["Anyone there?", "You said: Anyone there?"])
    expect(page.locator("#offline")).to_be_hidden()


def test_a_message_whose_receipt_is_lost_is_not_doubled_and_a_refused_one_is_handed_back(web, new_page):
    page = new_page()
    intercepting(page, "**/messages/").append(lambda route: (route.fetch(), route.abort()))
    write(open_chat(page, web.url), "Once")
    expect(bubbles(page)).to_have_text(["Once", "You said: Once"])

    write(page, "x" * 4001)
    expect(page.locator("#problem")).to_contain_text("the limit is 4000")
    expect(page.locator("#composer textarea")).to_have_value("x" * 4001)
    expect(bubbles(page)).to_have_count(2)


def test_a_card_shown_again_is_on_the_page_once(web, model, new_page):
    model.will(voucher_call("2042"), say("First."), voucher_call("2042"), say("Second."))
    page = open_chat(new_page(), web.url)
    for answer in ("First.", "Second."):
        write(page, "It is broken.")
        expect(page.locator("#log .bubble").last).to_have_text(answer)
    page.get_by_role("button", name="Cancel this request").click()
    expect(page.locator(".request .badge")).to_have_text(["Cancelled"])


def test_a_takeover_withdraws_the_draft(web, model, new_page):
    pause = Pause()
    model.will([chunk({"content": "I think "}), pause, *say("not.")])
    page = open_chat(new_page(), web.url)
    write(page, "Can I?")
    expect(page.locator("#draft")).to_be_visible()

    desk = open_admin(new_page(), web.url, "agent")
    desk.goto(f"{web.url}/admin/assistant/conversation/?tab=all")
    desk.locator("#result_list tbody a").first.click()
    desk.fill("#reply", "Yes, you can.")
    desk.get_by_role("button", name="Take over and send").click()
    expect(bubbles(page).last).to_have_text("Yes, you can.")
    pause.release()

    write(page, "Thank you")
    expect(desk.locator("#transcript")).to_contain_text("Thank you")
    expect(page.get_by_text("I think")).to_have_count(0)
