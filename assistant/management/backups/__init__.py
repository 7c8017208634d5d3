"""A backup is a folder. `embedded` and `postgresql` each `save` a shop to one, and `restore` it."""
