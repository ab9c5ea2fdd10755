"""Messages of the REST framework that its own catalogues lack in many languages, or word badly.

Naming them here puts them in `server.po`, whose translations `choice` lends to Django.
"""

from core.i18n import translatable

MESSAGES = (
    translatable("Datetime has wrong format. Use one of these formats instead: {format}."),
    translatable("Datetime value out of range."),
    translatable("Ensure this field has at least {min_length} characters."),
    translatable("Ensure this field has at least {min_length} elements."),
    translatable("Ensure this field has no more than {max_length} characters."),
    translatable("Ensure this field has no more than {max_length} elements."),
    translatable("Invalid input."),
    translatable("Malformed request."),
    translatable("Must be a valid UUID."),
    translatable("Must be a valid boolean."),
    translatable("Not a valid string."),
    translatable("Surrogate characters are not allowed: U+{code_point:X}."),
    translatable("This field is required."),
    translatable("This value does not match the required pattern."),
    translatable('Unsupported media type "{media_type}" in request.'),
)
