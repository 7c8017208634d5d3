"""The door for staff and operators: pages in the Django admin, which leave writes to each feature."""
