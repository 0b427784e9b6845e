"""The words that drive a rating, everywhere and in one group."""
