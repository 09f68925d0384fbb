"""The items against the user's own definitions of the constructs."""
