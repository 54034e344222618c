"""Parallel text: reading it, downloading it, generating it and making it noisy."""
