"""What we conclude from results, the examples, and the tour. No torch, and no pictures."""
