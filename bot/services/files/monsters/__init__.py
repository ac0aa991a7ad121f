"""Fifth Edition stat blocks, read into sheets."""
