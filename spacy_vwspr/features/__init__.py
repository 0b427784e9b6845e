"""Words and n-grams as numbers, computed in one way for texts and for Docs."""
