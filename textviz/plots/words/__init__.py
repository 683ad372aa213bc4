"""Pictures of words: the cloud, and the tokens of one document."""
