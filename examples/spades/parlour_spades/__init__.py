from .bots import BOTS
from .rules import GAME

__all__ = ["BOTS", "GAME"]
