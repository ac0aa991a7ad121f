"""What players and GMs do in a fight or an aside."""
