"""The Dice API: casual Pig under /api. See docs/dice-api.md."""
