"""A voucher's page: receive its goods, settle or cancel it, and take back what was a mistake."""
