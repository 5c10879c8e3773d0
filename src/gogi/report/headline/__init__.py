"""The answer of a run, from all of its tasks: the recommendation, and a table of steps by tasks."""
