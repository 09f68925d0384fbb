"""How often whole analyses make false claims, find what was planted, and agree across seeds."""
