"""What spans apps: the worker, cleanup, seeding, backup, monitoring and the export."""
