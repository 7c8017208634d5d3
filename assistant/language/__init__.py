"""Language without Django: model providers, embeddings, the guided model, and reading words and sentences."""
