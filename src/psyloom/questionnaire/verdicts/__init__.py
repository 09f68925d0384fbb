"""All the evidence on each item, and what to do with it."""
