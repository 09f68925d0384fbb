"""The factors in use, whichever method found them, and what the report says of them."""
