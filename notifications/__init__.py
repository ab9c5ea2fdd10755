"""Notices: what a user is told of their invites and games."""
