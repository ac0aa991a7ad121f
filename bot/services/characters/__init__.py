"""Making, changing and handing over sheets."""
