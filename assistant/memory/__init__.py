"""Notes that persist per customer. They inform the model, and grant nothing."""
