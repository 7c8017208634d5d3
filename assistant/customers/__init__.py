"""The customers: who they are, what they read, their mail and their rights over their data."""
