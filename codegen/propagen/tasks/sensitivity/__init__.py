"""Which parameters, entries and components a probability depends on most."""
