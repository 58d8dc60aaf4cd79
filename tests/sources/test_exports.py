"""Warehouses' text files, and the settings that state what a file can't show."""

import duckdb
import pytest

import blocklift_sql as bl
from blocklift_sql.inputs.sources import open_source
from tests.support import blocklift, write

NAMES = ["id", "label", "score"]
ROWS = [("1", 'a,"b', "1.250"), ("2", "c\\d\te", None), ("3", "f\ng", "2")]
WRITTEN = {
    "snowflake": ('1,a\\,"b,1.250\n2,c\\\\d\te,\\\\N\n3,f\\\ng,2\n', ROWS),
    "postgres": ('1\ta,"b\t1.250\n2\tc\\\\d\\te\t\\N\n3\tf\\ng\t2\n', ROWS),
    "mysql": ('1\ta,"b\t1.250\n2\tc\\\\d\\\te\t\\N\n3\tf\\\ng\t2\n', ROWS),
    "spark": ('1,"a,\\"b",1.250\n2,c\\d\te,\n3,"f\ng",2\n', ROWS),
    "redshift": ('1|a,"b|1.250\n2|c\\d\te|\n', ROWS[:2]),
    "hive": ('1\x01a,"b\x011.250\n2\x01c\\d\te\x01\\N\n', ROWS[:2]),
}


@pytest.fixture
def exported(workspace):
    def exported(name, **stated):
        source = open_source(workspace, name, "votes", **{"columns": NAMES} | stated).load(NAMES)
        return source, workspace.connection.sql(f"from {source.relation}").fetchall()

    return exported


@pytest.mark.parametrize("export", WRITTEN)
def test_each_tools_defaults_are_read_in_place(save, exported, export):
    text, expected = WRITTEN[export]
    source, rows = exported(save("part_00", text), export=export)
    assert rows == expected
    assert not (source.decimal_comma or source.thousands_mark)
    live = duckdb.connect().execute(f"select id, label from {source.live_relation} order by id").fetchall()
    assert live == [row[:2] for row in expected]


@pytest.mark.parametrize("export", WRITTEN)
def test_the_tidy_pass_reads_them_alike(save, exported, monkeypatch, export):
    monkeypatch.setattr("blocklift_sql.inputs.sources.delimited._load_in_place", lambda *_: None)
    assert exported(save("part_00", WRITTEN[export][0]), export=export)[1] == WRITTEN[export][1]


def test_an_export_may_have_a_header_or_another_separator(save, exported):
    text = "id|label|score\n1|a\\|b|2\n"
    assert exported(save("a", text), export="mysql", delimiter="|", columns=None)[1] == [("1", "a|b", "2")]
    assert exported("a", export="mysql", delimiter="|")[1] == [("1", "a|b", "2")]


def test_a_windows_line_break_inside_a_mysql_cell(save, exported):
    assert exported(save("a", "1\ta\r\\\nb\t2\n"), export="mysql")[1] == [("1", "a\r\nb", "2")]


@pytest.mark.parametrize("export", [None, "snowflake", "spark"])
@pytest.mark.parametrize("row", ["2,b", "2,b,1,9"])
def test_columns_must_name_every_cell(save, exported, export, row):
    with pytest.raises(bl.InputError, match=r"line 2: .* where columns names 3"):
        exported(save("a", f"1,a,1\n{row}\n"), export=export)


@pytest.mark.parametrize(("mark", "first", "last"), [("\t", 100, 700), ("\t", 5, 6), (",", 100, 700), ("|", 1, 3)])
def test_stray_quotes_never_swallow_rows(save, read, refusal, mark, first, last):
    labels = {first: '"big', last: 'disk 5"'}
    rows = [NAMES, *([str(number), labels.get(number, "x"), "1"] for number in range(1000))]
    save("copy.txt", "".join(mark.join(row) + "\n" for row in rows))
    assert "set export" in refusal("copy.txt", ["id"])
    assert len(read("copy.txt", export="postgres", delimiter=mark)) == 1000


@pytest.mark.parametrize("text", ["1,A,1\n2,B,0\n", "u1|north|yes\nu2|south|no\n", '1,"a \\"b\\"",1\n'])
def test_a_file_with_no_header_is_told_of_the_settings(tmp_path, text):
    with pytest.raises(bl.InputError, match=r"export.*columns|columns.*export"):
        bl.audit(**write(tmp_path, votes=text))


def test_a_column_of_lists_that_was_taken_for_a_title_is_told_of_delimiter(tmp_path):
    with pytest.raises(bl.InputError, match="set delimiter"):
        bl.rules(**write(tmp_path, baskets="items\nmilk;bread\ntea;jam\n"), item="items", list_separator=";")


@pytest.fixture
def mixed(tmp_path):
    """Votes with no header, voters in another encoding, and plain items."""
    files = write(tmp_path, votes="1|a|1\n2|a|0\n1|b|0\n2|b|1\n", items="item_id,attribute\na,café\nb,tea\n")
    (tmp_path / "voters.csv").write_bytes("1~Zürich\n2~Bern\n".encode("cp1252"))
    return files | {"voters": tmp_path / "voters.csv"}


def test_settings_for_one_source(mixed):
    result = bl.audit(
        **mixed,
        columns={"votes": ["voter_id", "item_id", "selected"], "voters": "voter_id,block"},
        export={"votes": "redshift"},
        delimiter={"voters": "~"},
        encoding={"voters": "cp1252"},
    )
    assert ("Zürich", "café") in result.attribute_lift.select("block, attribute").fetchall()


def test_options_for_one_source(mixed):
    options = "--columns voter_id,item_id,selected --columns voters=voter_id,block --delimiter voters=~"
    options += " --encoding utf-8 --encoding voters=cp1252 --table attribute_lift --format csv"
    run = blocklift("audit", mixed["votes"], "--voters", mixed["voters"], "--items", mixed["items"], *options.split())
    assert "Zürich,café" in run.stdout, run.stderr


@pytest.mark.parametrize(
    ("settings", "expected"),
    [
        ({"encoding": {"voter": "cp1252"}}, "Did you mean 'voters'"),
        ({"encoding": ["cp1252", "utf-8"]}, "For one source"),
        ({"export": "snowflak"}, "Did you mean 'snowflake'"),
        ({"columns": ",", "encoding": "cp1252"}, "holds no name"),
    ],
)
def test_a_slip_in_these_settings_is_refused(mixed, settings, expected):
    with pytest.raises(bl.InputError, match=expected):
        bl.audit(**mixed, **settings)
