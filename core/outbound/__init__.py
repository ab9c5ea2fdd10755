"""Calls that leave the server."""
