"""Whether likeness of wording explains what the factors leave."""
