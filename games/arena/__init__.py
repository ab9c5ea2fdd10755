"""`parlour arena`: many games between bots, with no server, and a report on them.

`runs` hands the deals of a `Plan` to worker processes. Only those import the game, in `referee`.
"""
