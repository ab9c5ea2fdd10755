"""The built-in games, a folder each. Imports within one are relative, so a copy works as it is."""
