"""The product on PostgreSQL, Redis and Celery."""

from datetime import UTC, datetime, timedelta

from tests.support.product import Product
from tests.support.servers import Redis

SECRET_KEY = "a-long-enough-key-for-an-invented-shop-0123456789-used-in-tests"
METRICS_TOKEN = "a-token-for-tests"


class Production(Product):
    def __init__(self, folder, postgresql):
        self.postgresql, self.redis = postgresql, Redis(folder)
        super().__init__(
            folder, REDIS_URL=self.redis.url, SECRET_KEY=SECRET_KEY, COMPTOIR_METRICS_TOKEN=METRICS_TOKEN
        )
        if not postgresql.template:
            template = postgresql.new_database()
            self.run("migrate", DATABASE_URL=postgresql.url(template))
            postgresql.template = template
        self.use(postgresql.new_database(postgresql.template))

    def use(self, database):
        self.database = database
        self.environment["DATABASE_URL"] = self.postgresql.url(database)

    def start_from_invented_shop(self):
        if not self.postgresql.invented_template:
            self.load_invented_shop()
            self.postgresql.invented_template = self.database
        self.use(self.postgresql.new_database(self.postgresql.invented_template))

    def query(self, statement):
        return self.postgresql.query(statement, self.database)

    def serve(self):
        self.worker(wait=False)
        self.beat()
        return self.web()

    def worker(self, *arguments, wait=True, **settings):
        alive = self.folder / f"alive-{len(self.processes)}"
        worker = self.spawn([*self.command, "worker", *arguments], COMPTOIR_ALIVE_FILE=str(alive), **settings)
        if wait:
            worker.wait_until(alive.exists)
        return worker

    def beat(self):
        return self.spawn([*self.command, "beat"])

    def add_orders(self, email, *numbers_quantities_and_prices):
        self.import_rows((email, *order) for order in numbers_quantities_and_prices)

    def import_rows(self, rows):
        lines = ["email,order_number,quantity,unit_price,title,ordered_at,status,currency"]
        ordered_on = datetime.now(UTC).date() - timedelta(days=3)
        lines += [f"{','.join(map(str, row))},Vase,{ordered_on},shipped,EUR" for row in rows]
        (self.folder / "orders.csv").write_text("\n".join(lines))
        self.run("import_orders", self.folder / "orders.csv")

    def close(self):
        super().close()
        self.redis.stop()
