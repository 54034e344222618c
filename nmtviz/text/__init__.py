"""Text to words and pieces, and back. No torch here."""
