"""The two databases' backends, and reads that are compiled once."""
