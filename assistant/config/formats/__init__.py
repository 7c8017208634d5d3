"""One pattern for a day and one for a moment, in each language.

Write `{{ x|date }}` or `{{ x|date:"DATETIME_FORMAT" }}`, or use `orders/dates.py`.
`PRECISE_…` adds the seconds, for logs and receipts. `WEEKDAY_…` is for a day that someone plans around.
"""
