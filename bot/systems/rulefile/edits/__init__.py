"""Changes to a sheet that are made outside the rules of a fight."""
