"""The tabs of an open campaign."""
