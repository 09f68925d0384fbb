"""Rows that are plainly careless or copied, and what setting them aside changes."""
