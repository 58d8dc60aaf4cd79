"""Reads the command line more strictly than click, which lets the last of two values win."""

import copy
from typing import Any

import click

from blocklift_sql.cli.printing import printing
from blocklift_sql.errors import InputError, listing


class Command(click.Command):
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        typed = list(args)
        with printing():  # --help prints from here.
            rest = super().parse_args(ctx, args)
        if not ctx.resilient_parsing:
            self._refuse_repeats(ctx, typed)
        return rest

    def _refuse_repeats(self, ctx: click.Context, args: list[str]) -> None:
        options = [copy.copy(param) for param in self.params if isinstance(param, click.Option)]
        single = [option for option in options if not option.multiple]
        for option in single:
            option.multiple = True
        found, _, _ = click.Command(self.name, params=[*options]).make_parser(ctx).parse_args(args)
        for option in single:
            values: Any = found.get(str(option.name), [])
            if len({option.type.convert(value, option, ctx) for value in values}) > 1:
                raise InputError(
                    f"{option.opts[0]} takes one value, and was given {listing(map(str, values))}. "
                    "Keep one, and run the command again for another."
                )


class Group(click.Group):
    command_class = Command

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        with printing():
            return super().parse_args(ctx, args)
