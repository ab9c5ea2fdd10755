"""The Yahtzee API, under /_ah/api/yahtzee/v1. See docs/yahtzee-api.md."""
