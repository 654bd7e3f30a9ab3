"""One case explained."""
