"""The one table of words for yes and no."""

SWITCH = dict.fromkeys(("on", "true", "yes", "1"), True)
SWITCH |= dict.fromkeys(("off", "false", "no", "0"), False)
