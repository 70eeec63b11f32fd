"""The tabs of an open character."""
