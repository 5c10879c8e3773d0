"""Word sense disambiguation: data sets, training, baselines and scores."""
