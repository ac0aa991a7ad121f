"""A small game in three versions. No dice decide anything in it."""

FIRST = """\
# A comment, which an export keeps.
name = "lantern"
title = "Lantern Duel"

[stats]
might = { default = 2, min = 0, max = 9 }
luck = 0

[pools]
hp = 10

[checks]
flip = "1d2"

[conditions]
dazed = { values = { might = -1 } }

[actions.strike]
damage = "might"

[actions.pray]
cost = { hp = 1 }
say = "A prayer"
"""

SECOND = """\
name = "lantern"
title = "Lantern Duel"
dropped = ["luck"]

[stats]
power = { default = 2, min = 0, max = 9, was = "might" }
wit = 0

[pools]
life = { max = 20, was = "hp" }
oil = 3

[conditions]
stunned = { was = "dazed" }

[actions.strike]
damage = "power * 2"
"""

THIRD = SECOND.replace("life = {", "vigour = {").replace('was = "hp"', 'was = "life"')

CAST = """
    ana: /sheet create name:Kira system:lantern values:might=3 luck=1
    dm: /sheet create name:Wraith system:lantern values:might=4 luck=77 npc:true
"""
FIGHT = """
    dm: /encounter start system:lantern
    ana: /encounter join
    dm: /encounter add character:Wraith
    dm: /encounter begin
"""


async def install(table, text=FIRST, user="gm"):
    return await table.run(f"{user}: /game install file:{table.attach('game.toml', text)}")
