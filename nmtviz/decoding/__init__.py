"""From a model to results: search, what it leaves behind, and the translator around both."""
