"""Reads the photos and PDFs that customers send. Decoding happens in a process of its own, without Django."""
