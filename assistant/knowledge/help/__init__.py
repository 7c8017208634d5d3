"""The shop's help: articles, the index and graph that are made from them, and search."""
