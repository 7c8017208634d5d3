"""Who the customer is: the shop says so with a signed token, or a guest proves it; a pass carries that on."""
