"""One file a source of evidence. `supervision.prior` chains them."""
