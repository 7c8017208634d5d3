import pytest
from playwright.sync_api import expect

from tests.support.files import camera_exif, photo
from tests.support.pages import PHONE, intercepting, open_chat, write

pytestmark = pytest.mark.slow_so_only_on("postgresql")


def test_the_card_asks_for_a_photo_and_a_failed_sending_can_be_tried_again(product, model, new_page):
    product.environment |= model.environment
    product.start_from_invented_shop()
    product.python(
        "from assistant.gate.rules import change_rules; from orders.actors import SYSTEM;"
        "change_rules(actor=SYSTEM, photo_above_cents=0)"
    )
    page = new_page(**PHONE)
    intercepting(page, "**/files/").append(lambda route: route.abort())
    write(open_chat(page, product.serve().url), "return 2042")

    with page.expect_file_chooser() as chooser:
        page.get_by_role("button", name="Add a photo").click()
    files = {"vase.heic": photo("HEIF", exif=camera_exif()), "notes.jpg": b"Not a photo"}
    chooser.value.set_files(
        [{"name": name, "mimeType": "image/jpeg", "buffer": files[name]} for name in files]
    )
    page.get_by_role("button", name="Try again").click()

    expect(page.locator("#sending [role=alert]")).to_contain_text("notes.jpg: Only photos")
    expect(page.get_by_alt_text("Photo: vase.heic")).to_have_js_property("naturalWidth", 64)
    expect(page.locator(".photo-wanted")).to_have_count(0)
