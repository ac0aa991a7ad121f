"""What a user or a server leaves behind: exporting it, erasing it, and purging it."""
