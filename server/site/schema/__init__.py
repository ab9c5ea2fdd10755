"""The OpenAPI documents, built from the views."""
