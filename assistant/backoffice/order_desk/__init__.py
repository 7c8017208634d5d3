"""An order as staff work on it: its panel, its page, and the requests that they start from it."""
