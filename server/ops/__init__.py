"""Running an installation: `serve`, the worker, backups, checks, cleanup and monitoring."""
