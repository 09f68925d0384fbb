"""Apply a saved model to new texts."""
