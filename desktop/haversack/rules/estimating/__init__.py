"""Playing thousands of fights at once, with NumPy. It is imported on first use."""
