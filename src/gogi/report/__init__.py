"""The output that people read: the check message, the closing message and the HTML report."""
