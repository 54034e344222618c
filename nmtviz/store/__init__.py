"""The model file, its card, and the shelf of models that have names."""
