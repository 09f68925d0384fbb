"""The two levels of themes: their words and names, their tables, and what the report says of them."""
