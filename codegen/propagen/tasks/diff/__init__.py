"""What changed between two networks, and how far the answers moved."""
