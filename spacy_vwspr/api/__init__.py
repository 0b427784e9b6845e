"""Whole jobs on reviews from anywhere. Nothing here prints: notes go to the package's logger."""

DEFAULT_PRESET = "efficiency"
# As a teacher's name: the preset's own.
AUTO = "auto"
# How many are proposed.
ASPECT_COUNT = 8
# How many reviews a sheet to label has.
SAMPLE_SIZE = 100
