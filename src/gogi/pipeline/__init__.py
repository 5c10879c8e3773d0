"""All that the rules and stage scripts import: the plan, the paths, the stage runner and a run's life cycle."""
