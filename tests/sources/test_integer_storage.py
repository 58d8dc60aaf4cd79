"""Text that is stored as integers is given back exactly."""

from itertools import product

import pandas as pd

from blocklift_sql.compiler.templates import render


def test_every_cell_that_its_number_would_change_is_kept(workspace):
    short = ["".join(signs) for length in range(6) for signs in product("019e_.+- x", repeat=length)]
    long = ["0xFFFFF", "0xFFFFFFFF", "0b1", "1.2345e6", "123E2", "99.5", "1\t", "9" * 18, "9" * 19, str(2**63 - 1)]
    cells = [*short, *long]
    workspace.connection.register("cells", pd.DataFrame({"cell": [None, *cells]}))
    context = {"columns": {"cell": "VARCHAR"}, "stored_as": {"cell": "integer"}, "integers": ["cell"]}
    workspace.connection.execute(render("sources/store.sql", table="stored", relation="cells", **context))
    stored = workspace.connection.execute("select cell, blocklift_odd_cells[1] from stored").fetchall()
    assert stored[0] == (None, None)
    assert [str(number) if odd is None else odd for number, odd in stored[1:]] == cells
    assert not [odd for number, odd in stored if odd == str(number)]
