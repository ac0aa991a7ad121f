"""What players and the GM can do, and the buttons that offer it."""
