"""The best policy of an influence diagram."""
