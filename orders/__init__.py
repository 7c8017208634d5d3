"""The shop's records: customers, orders and return vouchers, and the rules that price a return."""
