"""Importing each of these modules registers its pages."""

from accounts.admin import join_links, personal_tokens, reports, users  # noqa: F401
