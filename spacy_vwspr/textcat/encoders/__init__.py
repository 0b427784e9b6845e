"""One file an encoder. The pipe knows them only as `base.Encoder`."""
