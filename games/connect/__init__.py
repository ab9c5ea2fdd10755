"""`parlour connect`: a client of a server's API. It knows no rules, and nothing of Django."""
