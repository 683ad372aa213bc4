"""Terms to topic models, LSI spaces and word-pair models."""
