"""Streams: who is listening, what wakes them, and what they are sent."""
