"""The `/help` topic."""

HELP = """\
A duelling game for adults, by Meepo, in a setting by cerindclvr. The bot does the arithmetic. \
A manager has to turn it on, and it needs an age-restricted channel.

**Get ready**
`/enferia create` shares 4 points between Body, Magic and Cunning. Every character is an adult.
`/enferia wear garment:robe, boots, hat+1` dresses them; `+1` adds Extra Security. Energy is 5 per \
stat point, less the outfit's price. Defense is half the points, plus 3.
`/encounter start system:enferia`, then each player's own `/encounter join`, then \
`/encounter begin`. No GM is needed. `/encounter leave` always works.

**One action a turn**
Roll d6 + a stat (your best, unless you name one) + `boost` (up to 3, for 1 Energy each). \
The margin is that total less the target's Defense, which is 0 while they have no Energy.
`/strip` removes a garment if the margin reaches its cost; outer layers go first. You regain 1 \
Energy, or 3 if the upper or lower zone is exposed.
`/grapple` makes the margin a penalty to their rolls and Defense, while you keep grappling.
`/exhaust` takes the margin from their Energy.
`/escape` must reach the penalty, and earns a free Grapple.
`/enferia odds` compares your moves. Whoever has no garment of cost 1 or more is defeated.

**Variants** (`/encounter option`, in the lobby)
`rock_paper_scissors`: the spread of stats changes Defense.
`finisher`: `/enferia finisher` can defeat a target at 0 Energy at once.
`last_ditch`: spend Energy to cancel or downgrade a Strip that would expose a zone.
`damaging`: `/enferia damage` splits a garment in two.

**Fewer waits**
`/orders queue move:strip hat +1`
`/orders set when:last ditch do:cancel, allow keep:3`

**Afterwards**
`/enferia rest` brings back lost garments and Energy. `/enferia check` rolls outside a duel.

**House rulings** (ours, not the author's)
Turn order is a d6 each, with ties rerolled. A finisher needs 2 for each garment, from its margin \
and not its total, so a hold helps. A downgrade takes 1 off the cost and pays the attacker 1; \
cost 1 cannot be downgraded. Security absorbs Damage, and Damage pays nothing. Garments of cost 0 \
cover nothing. Each duellist holds one target at a time."""
