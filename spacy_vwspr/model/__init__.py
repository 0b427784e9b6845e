"""The encoder and the terms of the objective, in plain PyTorch."""
