"""Finished runs, kept under a name in `results/runs/`: saving, listing and comparing them."""
