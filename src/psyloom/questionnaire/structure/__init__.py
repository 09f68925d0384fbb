"""Whether the items have any structure, and which grouping of them the evidence supports."""
