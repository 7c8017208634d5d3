"""A shop with no connection. Staff do each task by hand, and its files come late, or in the wrong order."""

from datetime import timedelta

from django.utils import timezone

from orders.actions import settlements
from orders.actions.orders import LineRecord, OrderRecord, save_order
from orders.actors import SYSTEM
from orders.postal_addresses import Address
from tests.stateful.four_kinds import PRODUCTS, FourKinds
from tests.stateful.ledger import CANCEL
from tests.support.products import add_product, variant
from tests.support.shop import EMAIL


class FileShop(FourKinds):
    def open_shop(self):
        self.shows_swaps = self.pick(["never", "at the old price", "at the new price"])
        self.shows_refunds = self.chance(0.85)
        self.stock, self.files = dict.fromkeys(self.prices, 9), {sale: [] for sale in self.sales}
        self._save_catalogue()
        for sale in self.sales:
            sale.gift_card = self.pick([0, 0, 0, sale.paid // 2, sale.paid - 6_00])
            self.tell(sale)
        self.story.append(f"{self.shows_swaps=} {self.shows_refunds=} {self.sales}")

    def known_price(self, sku):
        return self.prices[sku]

    def restock(self, sku, units):
        self.stock[sku] = units if self.chance(0.9) else None
        self._save_catalogue()

    def ships(self, sale):
        if sale.status == "pending":
            sale.status = "delivered"
            self._export(sale)

    def refund(self, _sale, _row, _units, _cents):
        return self.shows_refunds  # Or else nothing could allow for it.

    def tells_us(self, sale):
        if self.chance(0.7):
            self.tell(sale)
        else:
            place = self.random.randrange(len(self.files[sale]))
            self.note("stale", place, "of", len(self.files[sale]))
            save_order(self.files[sale][place], source="test", actor=SYSTEM)

    def tell(self, sale):
        save_order(self._export(sale), source="test", actor=SYSTEM)

    def do_by_hand(self, sale, request):
        warnings, money_cents, credit_cents = self.read_task(request)
        # A cancellation's steps allow for a refund in the shop. An exchange's leave that to the reader.
        if sale.status != "pending" or (warnings and request.tool != CANCEL) or self.chance(0.1):
            return False
        self.book_change(sale, request, money_cents, credit_cents)
        if self.chance(0.3):
            self.tell(sale)
        self._export(sale)
        return True

    def settle(self, sale, voucher, due, seen):
        voucher = settlements.begin_settlement(voucher, **seen)
        settlements.finish_settlement(voucher, actor=SYSTEM)
        pays_money = voucher.remedy == "refund" or due.difference_cents < 0
        self.book_settlement(sale, voucher, due.money_cents * pays_money, due.credit_cents)
        self._export(sale)

    def _save_catalogue(self):
        for name in PRODUCTS:
            skus = [sku for sku in self.prices if sku.startswith(name)]
            add_product(
                name, *(variant(sku, _options(sku), self.prices[sku], self.stock[sku]) for sku in skus)
            )

    def _export(self, sale):
        lines, today = {}, timezone.localdate()
        for row in sale.rows.values():
            sku, cents = {
                "never": (row.first_sku, row.first_paid),
                "at the old price": (row.sku, row.first_paid + row.collected),
                "at the new price": (row.sku, row.paid),
            }[self.shows_swaps]
            key = sku if self.shows_swaps == "never" else row
            empty = LineRecord(sku.partition("-")[0], 0, row.list_price, sku, 0, options=_options(sku))
            line = lines.setdefault(key, empty)
            line.quantity, line.paid_cents = line.quantity + row.quantity, line.paid_cents + cents
            if row.refunded_by_hand:
                line.refunded_quantity = (line.refunded_quantity or 0) + row.refunded_by_hand
                line.refunded_cents = (line.refunded_cents or 0) + row.cents_by_hand
        record = OrderRecord(
            sale.number,
            EMAIL,
            today - timedelta(days=1),
            list(lines.values()),
            status=sale.status,
            delivered_on=today if sale.status == "delivered" else None,
            shipping_cents=sale.delivery,
            address=Address("Ana Roy", "1 rue Haute", "", "75011", sale.city, "", "FR"),
            shop_total_cents=sum(line.paid_cents for line in lines.values()) + sale.delivery,
            gift_card_cents=sale.gift_card,
            shop_refunds_cents=sale.money_out if self.shows_refunds else None,
        )
        self.files[sale].append(record)
        return record


def _options(sku):
    return f"Size: {sku.partition('-')[2]}"
