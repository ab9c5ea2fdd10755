from django.dispatch import Signal

listing_chat_notices = Signal()
"""A receiver answers with the `chat` notices that a feed of `user_id` has yet to send.

It keeps the feed's memory in the dict `told`. With `everything`, the feed may have missed wake-ups.
"""
