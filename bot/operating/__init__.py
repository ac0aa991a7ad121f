"""What whoever hosts the bot works with: connecting, logs, monitoring and maintenance."""
