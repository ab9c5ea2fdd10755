"""The site process: plain Django, which serves every other request."""
