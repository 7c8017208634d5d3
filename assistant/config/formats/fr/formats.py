from assistant.config.formats.en.formats import *  # noqa: F403 - the same patterns, with French names
