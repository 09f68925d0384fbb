"""The page, the figure style and the output folder. Nothing here knows any analysis."""
