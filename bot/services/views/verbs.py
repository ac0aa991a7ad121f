"""The verbs of the buttons that turn posts and panels carry. `services.buttons` honours them."""

CHOOSE, CONFIRM, JOIN, BEGIN, RESUME = "choose", "confirm", "join", "begin", "resume"
SETUP, START, CALL, HELP = "setup", "start", "call", "help"
NAME_TAG, DETAILS, CLOSE = "tag", "details", "close"
MENU, MOVE, ALWAYS, ORDER, RECAP, SHEET = "menu", "move", "always", "order", "recap", "sheet"
OPEN, PICK, PAGE, TYPE, SEND = "open", "pick", "page", "type", "send"
NEW, FIELD, STEP, VALUE = "new", "field", "step", "value"
JOIN_AS, UNDO_EDIT, INSTEAD = "joinas", "unedit", "instead"
PILOT_NPCS, TAKE_BACK, PLAY_ON, UNLEND = "npcs", "takeback", "playon", "unlend"
COVER, LEND, BENCH = "cover", "lend", "bench"

AS_GM = "gm"
"""In an argument, in place of a seat."""
