from django.dispatch import Signal

game_finished = Signal()
"""`game` is over. Sent in the transaction that ends it, while its row is locked."""
