"""Count the words of each text that fall in a dictionary's categories."""
