#!/usr/bin/env python
from assistant.config.cli import main

if __name__ == "__main__":
    main()
