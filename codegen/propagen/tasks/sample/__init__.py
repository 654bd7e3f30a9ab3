"""Drawing cases from a network."""
