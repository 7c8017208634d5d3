"""What every room needs and none owns: jobs, live updates, limits, hours, the outbox, logs and metrics."""
