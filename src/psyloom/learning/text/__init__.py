"""Predict scores from texts: the one estimator of `corpus relate` and `distress train --text`."""
