"""What each command computes, a folder each. No generated module needs any of it."""
