"""The assistant: conversations, the harness around the model, and the doors into both."""

import os

# Before numpy loads. Matrices here are small: more threads would spin, and take cores from other customers.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
