"""Keywords, the starter model and the teacher give each document a prior over classes."""
