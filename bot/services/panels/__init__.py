"""Private panels, on which whatever a command does can be done by tapping."""
