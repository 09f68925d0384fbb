"""What each factor is about, and whether it is a matter of wording."""
