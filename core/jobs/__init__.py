"""Work that no request asks for: timed jobs, and the chores of `cleanup`."""
