"""A voucher as a PDF. Every text is drawn as it is: none is read as markup."""

import unicodedata
from pathlib import Path

import segno
from django.utils.translation import get_language
from django.utils.translation import gettext as _
from fpdf import FPDF

from assistant.customers.presentation.promises import shop_name
from assistant.request_kinds.returns.sheets import Rows, VoucherSheet

_FONTS = Path(__file__).with_name("fonts")
MARGIN_MM = 20
QR_MM = 38
LINE_MM = 5.5
_QUIET_GREY = 90


def voucher_pdf(sheet: VoucherSheet) -> bytes:
    voucher, page = sheet.voucher, _Page()
    page.set_title(" ".join([voucher.title, voucher.code]))
    page.qr_code(sheet.link or voucher.code)
    beside_the_qr_code = page.epw - QR_MM - 5
    page.paragraph(shop_name(sheet.rules), width=beside_the_qr_code, grey=_QUIET_GREY)
    page.paragraph(voucher.title, size=22, style="B", width=beside_the_qr_code)
    page.paragraph(voucher.code, size=15, style="B", width=beside_the_qr_code)
    page.set_y(max(page.y, MARGIN_MM + QR_MM + LINE_MM))  # A scanner needs a blank border.
    page.paragraph(sheet.warning, style="B")
    page.paragraph(sheet.progress, style="B")
    if voucher.usable_credit_code:
        page.paragraph(_("Your code for the checkout: %(code)s") % {"code": voucher.usable_credit_code})
    page.rows(sheet.facts, label_share=0.3)
    if sheet.sums:
        page.heading(_("Items"))
        page.rows(sheet.sums, label_share=0.75)
    page.rows([(sheet.amount_label, sheet.amount)], label_share=0.5, style="B")
    for heading, text in sheet.sending_texts:
        page.heading(heading)
        page.paragraph(text)
    return bytes(page.output())


class _Page(FPDF):
    def __init__(self) -> None:
        super().__init__(format="A4")
        self.add_font("DejaVu", "", _FONTS / "DejaVuSans.ttf")
        self.add_font("DejaVu", "B", _FONTS / "DejaVuSans-Bold.ttf")
        self.set_margin(MARGIN_MM)
        self.set_lang(get_language())
        self.alias_nb_pages("")  # Else "{nb}" in a product's name would become the number of pages.
        self.add_page()
        self.c_margin = 0

    def qr_code(self, text: str) -> None:
        matrix = segno.make_qr(text, error="m").matrix
        side, left = QR_MM / len(matrix), self.w - MARGIN_MM - QR_MM
        for row, modules in enumerate(matrix):
            for column in (column for column, is_dark in enumerate(modules) if is_dark):
                # A hair too large, so that no viewer shows a seam between two squares.
                self.rect(left + column * side, MARGIN_MM + row * side, side + 0.02, side + 0.02, "F")

    def heading(self, text: str) -> None:
        if self.will_page_break(5 * LINE_MM):
            self.add_page()
        self.ln(LINE_MM)
        self.paragraph(text, size=12, style="B")

    def paragraph(
        self, text: str, *, size: int = 10, style: str = "", width: float = 0, grey: int = 0
    ) -> None:
        if text:
            self.set_font("DejaVu", style, size)
            self.set_text_color(grey)
            height = LINE_MM * size / 10
            self.multi_cell(width, height, self._drawable(text), align="L", new_x="LMARGIN", new_y="NEXT")
            self.ln(2)

    def rows(self, rows: Rows, *, label_share: float, style: str = "") -> None:
        self.set_font("DejaVu", style, 10)
        self.set_draw_color(210)
        with self.table(
            col_widths=(label_share, 1 - label_share),
            text_align=("LEFT", "RIGHT"),
            line_height=LINE_MM,
            padding=(1, 0),
            borders_layout="HORIZONTAL_LINES",
            first_row_as_headings=False,
        ) as table:
            for row in rows:
                table.row([self._drawable(cell) for cell in row])

    def _drawable(self, text: str) -> str:
        """A letter that the font lacks shows as a mark, where it would otherwise vanish."""
        known = getattr(self.current_font, "cmap", {})
        letters = unicodedata.normalize("NFC", text.replace("\r", "").replace("\t", " "))
        return "".join(c if c == "\n" or ord(c) in known else "\ufffd" for c in letters)
