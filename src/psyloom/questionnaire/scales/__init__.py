"""Any grouping of the items as scales: their keys, reliability, names and scores."""
