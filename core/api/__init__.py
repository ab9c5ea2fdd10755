"""What every API route shares: parsing, errors, paging and rate limits."""
