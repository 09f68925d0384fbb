"""The level above the factors: broad domains, or one total."""
