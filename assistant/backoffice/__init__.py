"""The staff's and operators' pages, inside the Django admin. They write through actions only."""
