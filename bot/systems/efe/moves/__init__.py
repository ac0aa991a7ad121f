"""What players and the Judge do, each move beside the prompt that offers it."""
