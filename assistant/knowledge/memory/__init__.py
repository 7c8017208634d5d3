"""A customer's notes and earlier conversations. They inform the model, and grant nothing."""
