"""The live link with the shop: syncing, webhooks in and out, and store credit."""
