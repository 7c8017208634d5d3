"""The assistant: conversations, the harness around the model, and the doors into both."""
