"""Characters, their money, and what they do with their gear."""
