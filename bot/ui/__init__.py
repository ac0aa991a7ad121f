"""Discord in and out: replies, buttons, autocomplete, trackers and the timer."""
