"""Round robins and Swiss tournaments of two-seat games."""
