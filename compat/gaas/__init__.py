"""Five Cucumbers for the Game as a Service lobby, under /gaas. See docs/lobby.md."""
