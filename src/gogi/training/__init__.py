"""The trainer, with its batching and checkpoints."""
