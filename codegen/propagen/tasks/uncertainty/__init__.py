"""How uncertain parameters and rows spread a probability."""
