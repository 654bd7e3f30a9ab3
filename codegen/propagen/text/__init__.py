"""Names, findings and numbers as people read them."""
