"""The parts of live play that span apps: the user's stream, and hearing other processes."""
