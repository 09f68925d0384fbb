"""Time whole commands, as people wait for them."""
