"""The `/help` topic."""

HELP = """\
*The Tactile and Generic TTRPG*, from the blog Lizard Man Diaries \
(lizardmandiaries.blogspot.com). The GM is its referee, and an encounter is a scene.

**Rolling**
The referee sets the dice and the difficulty: easy 3+, medium 4+, hard 5+, very hard 6. \
A complicated roll needs two or more dice that high. A failed defence costs a life chit ❤️, \
and losing the last one is death. A failed action costs none.

**Tokens** 🪙
Spend one before you roll, and one of your dice is a 6. They come back each session. \
With the option `mode` set to `hard`, the referee keeps them and can pay one to turn a die \
into a 1. With `narrative`, that token then goes to the player it hurt.

**A fight**
The referee's first button alternates the sides: **Everyone** gives the players the turn, and \
**Foes attack** has each NPC threaten one of them. **More…** has every other move and, for the \
referee, rolls, trades, cards, healing and a new session. `/tactile ask` or `threaten` opens a \
scene if there is none.
An ally can give a chit for one that was just lost.
Of the cards, red is good, black bad, a number an event, a face an object or entity.

**Fewer waits**
`/orders set when:threatened do:spend 1, roll keep:1`
`/orders set when:spoil do:spoil, let it stand keep:2`
`/orders set when:next do:foes, all`
Once every NPC has a tactic, the sides alternate without the referee.
A timeout rolls with no token and spoils nothing. It never picks a card, or kills.
Whoever leaves and comes back finds what they owed still waiting.

**House rulings** (ours, not the author's)
• Characters start with 3 tokens and 3 chits.
• Buttons use an NPC's `hit` and `threat`, or else 3d6 hard.
• A successful attack takes a chit from an NPC. A player gets a defence roll on the same terms.
• With `approvals` on, the referee approves an attack on terms they did not set, and sets a \
player's defence.
• Every draw is from a fresh deck of 52, ace low, with jack below queen below king."""
