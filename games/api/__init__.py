"""The game routes of /api/v1: what they take, and what they answer."""
