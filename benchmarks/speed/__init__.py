"""Time and memory, of every interface and of its peers."""
