"""The web app of `gogi serve`."""
