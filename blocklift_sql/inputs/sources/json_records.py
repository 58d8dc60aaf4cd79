"""JSON arrays of objects, and JSON Lines. Every value is read as text, so that ids stay as they are."""

from dataclasses import replace

from blocklift_sql.compiler.templates import render
from blocklift_sql.errors import InputError
from blocklift_sql.inputs.sources.columns import clean_name, distinct_names, positions, require_once
from blocklift_sql.inputs.sources.lines import codec, read_lines, require_whole
from blocklift_sql.inputs.sources.loading import reading, store
from blocklift_sql.inputs.sources.parts import Export, Part
from blocklift_sql.inputs.sources.source import Source
from blocklift_sql.inputs.workspace import Workspace

SAMPLE_RECORDS = 20_000
_MEND = "It must be one array of objects, or one object a line, in UTF-8 unless encoding says otherwise."


def open_json(workspace: Workspace, export: Export, encoding: str | None) -> Source:
    readable = {part: _as_utf8(workspace, part, codec(encoding)) for part in export.parts}
    keys = {part: found for part, copy in readable.items() if (found := _keys(workspace, copy))}
    if not keys:
        raise InputError(f"{export.name} holds no records, so it has no columns. Export it again.")
    headers = {
        part.name: [*own, *(key for key in export.partitions(part) if not positions(list(own), key))]
        for part, own in keys.items()
    }
    names = distinct_names(name for header in headers.values() for name in header)
    lists = {clean_name(key).lower() for own in keys.values() for key, is_list in own.items() if is_list}
    types = {name: "VARCHAR[]" if name.lower() in lists else "VARCHAR" for name in names}
    in_place = all(part == copy for part, copy in readable.items())

    def select(part: Part, pattern: str, origin: str | None) -> str:
        own = list(keys[part])
        return render(
            "sources/json_records.sql",
            pattern=pattern,
            compression=readable[part].compression,
            columns=types,
            key_of={name: own[found[0]] for name in names if (found := positions(own, name))},
            root=export.root,
            origin=origin,
        )

    if in_place and export.pattern and len({(frozenset(own), p.compression) for p, own in keys.items()}) == 1:
        selects = [select(next(iter(keys)), export.pattern, None)]
    else:
        selects = [select(part, readable[part].pattern, part.location) for part in keys]
    relation = "({})".format("\nunion all\n".join(selects))

    def load(source: Source, columns: list[str]) -> Source:
        require_once(headers, columns)
        require_whole(export.parts)
        with reading(export.name, _MEND):
            loaded = store(workspace, source, relation, columns)
        return replace(loaded, live_relation=relation if in_place else None)

    return Source(name=export.name, relation=relation, columns=types, files=export.files, loader=load)


def _keys(workspace: Workspace, part: Part) -> dict[str, bool]:
    """The keys of the first records, and whether each ever holds an array."""
    query = render("sources/json_keys.sql", part=part, records=SAMPLE_RECORDS)
    with reading(part.name, _MEND):
        found = workspace.connection.execute(query).fetchall()
    for key, _, wraps_records in found:
        if wraps_records:
            raise InputError(f"{part.name} is one object, with its records inside {key!r}. Save that array alone.")
    return {key: is_list for key, is_list, _ in found}


def _as_utf8(workspace: Workspace, part: Part, encoding: str) -> Part:
    """DuckDB reads JSON only as UTF-8 without a byte-order mark."""
    if encoding == "utf-8" and not part.marked:
        return part
    copy = workspace.scratch / workspace.new_name("json")
    with copy.open("w", encoding="utf-8", newline="") as stream:
        stream.writelines(read_lines(workspace, part, encoding, longest=None))
    return Part(part.name, copy.as_posix())
