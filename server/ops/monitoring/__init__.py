"""What tells an operator how the server is doing: probes, metrics and the request log."""
