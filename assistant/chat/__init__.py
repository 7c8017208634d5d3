"""The customer's pages: the chat, its live stream, their notes and their vouchers."""
