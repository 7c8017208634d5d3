"""Mail to customers and staff, through an outbox, so that none is lost while the mail server is away."""
