"""The leak check: whether an edit reveals the answer of a task, or cannot run on a new sense."""
