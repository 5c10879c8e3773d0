"""AutoExtend (Rothe and Schütze 2015)."""
