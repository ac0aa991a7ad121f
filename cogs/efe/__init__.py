"""`/efe` and `/oddeven`."""

from cogs.efe.judge import JudgeCommands
from cogs.efe.options import GROUP
from cogs.efe.play import PlayCommands
from cogs.efe.sheets import SheetCommands


class Commands(SheetCommands, PlayCommands, JudgeCommands):
    group = GROUP
