"""The items between their meanings and their factors."""
