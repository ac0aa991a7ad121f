"""What the bot does with nobody asking: deadlines, and posts that are still owed."""
