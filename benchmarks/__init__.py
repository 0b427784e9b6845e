"""Measurements on real reviews. Each takes the folder of corpora as an argument."""
