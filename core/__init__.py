"""Plumbing, in a folder for each job. Nothing here knows a user, a game or a table."""
