"""The `/help` topic, and the hints for someone practising."""

HINTS = {
    "turn": "**Fight** attacks and, if that succeeds, attacks again. The higher d20 + Bonus wins.",
    "attacked": "Respond to roll your own Bonus against the attack, in place of the Judge's.",
    "ally attacked": "Step in to make the Response for your ally, with your own SkP.",
    "counter": "Counter Intention costs 1 SkP. Win the roll, and their action fails.",
    "tie": "Nothing comes of a tie, so a reroll pays for the attacker and seldom for the target.",
    "after roll": "A Threshold can still change this roll. Let it stand to keep it for later.",
    "follow up": "A successful Intention earns one Continuation, until someone else acts.",
    "effect die": "A Threshold can change this die until the next roll.",
    "odd or even": "Both calls are right half of the time.",
    "roll": "You roll d20 + the Rating's Bonus against the Judge, and the higher total wins.",
}

HELP = """\
A d20 game run by a **Judge**. Every roll is opposed: d20 + a Rating's Bonus, higher wins. \
A winning total of 20 or more is a **Critical** and doubles the effect. A natural 1 or 20 earns \
a **Special Point**.

**Your character**
`/efe create` shares 18 points among six Ratings, at most 6 each. Then `/efe feature`, \
`/efe gear`, and from level 10 `/efe special` and `/efe threshold`. Later, `/efe levelup` and \
`/efe rest`.

**In an encounter**
Your turn is one **Intention**. If it succeeds, you may **Continue** with a second action before \
anyone else acts. **Fight** does both. When attacked, **Respond** (1 SkP, your Speed Bonus \
times a round): win, and the attack fails. **More…** has every move, with its chance.
In your own words: `/efe intend action:Slash die:d8 then:Kick`, `/efe continue`, \
`/efe respond` and `/efe use`. Name a `die` to deal damage.

**On a map**
`/move` up to your MS a turn, before or after the Intention. A diagonal costs two. **Close in** \
finds the way. The Charmed and Frightened are moved as their turn ends.

**Rolling anywhere**
`/efe challenge`, `/oddeven`, `/efe odds`, `/roll 1d20+Power`.

**Wait less**
`/orders set when:attacked do:Respond, No response`
`/orders queue move:attack ogre with power d8 then attack`

**For the Judge**
The bot rolls for you. `/efe ask` calls for a roll, and `/efe judge` sets your modifier and what \
a tie costs. Overrule with `/efe status`, `/efe damage`, `/encounter set` and `/encounter undo`.
With `approvals` on, you rule on any status, or die above d6, that no Feature, Special or Gear \
gives, and always on Immune and on poison above 12.

**House rulings** (ours, where the rules are silent)
• SP equals Magic. Initiative is d20 + Speed Bonus.
• An Intention or Continuation rolled with Magic is a spell: 1 SP, plus the Garments' extra.
• With no Response, the actor rolls against the Judge.
• An effect is its die (d6 unless named) + the Bonus. Then come Critical, Vulnerable or \
Resistant, Immune, Shield and HP. A Shield stops a whole hit, status included.
• Effect dice ignore Momentum and Confliction.
• A Special Point needs an action in a fight, or a roll that the Judge called. A campaign's \
character keeps only those earned in it.
• Gear has 3 uses unless you say otherwise; a Consumable has one.
• Poison deals a set amount, 1 by default, as each of the target's turns starts, past Shields.
• The **Respond** button uses the better of Speed and Defense.
• Silenced also bars acting with Magic. Standing up and breaking free need no roll.
• A passive bonus adds to a Rating's rolls, not to its pools.
• Power and the plain attack reach adjacent spaces. Other reach is an ability's `reach`, or up to \
the Judge.

The rules are the work of EFE's author, whose name we do not know.
"""
