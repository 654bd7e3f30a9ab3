"""A network's plan, as a reader wants it."""
