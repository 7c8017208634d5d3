"""The assistant: conversations, the harness around the model, and the doors into both."""

import os
from typing import Any

Json = dict[str, Any]  # A JSON object.

# Before numpy loads. Matrices here are small: more threads would spin, and take cores from other customers.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
