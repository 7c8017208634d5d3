"""Who the customer is: the shop says so with a signed token, and a cookie carries that between pages."""
