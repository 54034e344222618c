"""Results in, pictures out, as HTML that assets/figures.js brings to life. No torch here."""
