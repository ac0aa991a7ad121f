"""The commands, as the bot describes them to Discord."""

CHAT_INPUT, SUBCOMMAND, GROUP = 1, 1, 2


def walk(spec, path=()):
    path = (*path, spec["name"])
    yield path, spec
    for option in spec.get("options") or []:
        yield from walk(option, path)


def leaves(commands):
    for top in commands:
        for path, spec in walk(top):
            nested = [option["type"] in (SUBCOMMAND, GROUP) for option in spec.get("options") or []]
            if top["type"] == CHAT_INPUT and spec["type"] == SUBCOMMAND and not any(nested):
                yield " ".join(path), spec.get("options") or []


def command_tree(table):
    return [command.to_dict(table.bot.tree) for command in table.bot.tree.get_commands()]
