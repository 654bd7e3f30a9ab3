"""The least and the greatest value of a probability."""
