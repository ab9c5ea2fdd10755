"""Strategies and solvers. They know the rules and one seat's view, and nothing of Django."""
