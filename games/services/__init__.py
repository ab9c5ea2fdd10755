"""Starting, playing and reading games. Every API calls these, and nothing else writes."""
