"""The browser client, and the pages that load it."""
