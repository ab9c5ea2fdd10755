#!/usr/bin/env python
"""Runs a management command from a checkout. Installed, the same command is `parlour`."""

from parlour_cli import main

if __name__ == "__main__":
    main()
