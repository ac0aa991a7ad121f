"""Loading, changing and storing one encounter, and the characters in it."""
