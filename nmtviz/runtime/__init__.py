"""Devices, and every speed trick. A trick is applied to a plain model from outside."""
