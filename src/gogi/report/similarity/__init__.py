"""The report of the similarity task (Kanada, Kobayashi and Hayashi)."""
