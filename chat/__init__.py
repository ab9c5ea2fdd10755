"""Conversations in games and tournaments."""
