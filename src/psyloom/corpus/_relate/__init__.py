"""Relate the language of texts to outcomes."""
