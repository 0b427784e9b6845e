"""Users' files in and out, and shards of parsed Docs."""
