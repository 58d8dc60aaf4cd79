import gzip
import resource

import pytest

from tests.support import blocklift

RECORDS = [
    '{"id": 12345678901234567890123, "tags": ["a", " b", 7], "ok": true}',
    '{"id": "007", "tags": "c", "ok": null}',
    '{"id": "2024-01-01", "tags": null}',
]
ROWS = [
    ("12345678901234567890123", ["a", "b", "7"], "true"),
    ("007", ["c"], None),
    ("2024-01-01", None, None),
]
ARRAY = "[\n" + ",\n".join(RECORDS) + "]"


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("votes.json", ARRAY),
        ("votes.json", "\ufeff" + ARRAY),
        ("votes.jsonl", "\n".join(RECORDS)),
        ("VOTES.NDJSON", "\r\n\r\n".join(RECORDS)),
        ("votes.json.gz", gzip.compress(ARRAY.encode(), mtime=0)),
    ],
    ids=["array", "byte-order mark", "lines", "blank lines", "gzip"],
)
def test_values_are_text_and_arrays_are_lists(save, load, read, name, content):
    assert load(save(name, content)).columns == {"id": "VARCHAR", "tags": "VARCHAR[]", "ok": "VARCHAR"}
    assert read(name) == ROWS


def test_numbers_stay_as_written(save, read):
    assert read(save("votes.jsonl", '{"id": 1.1}\n{"id": "1.10"}\n')) == [("1.1",), ("1.10",)]


def test_another_encoding_must_be_named(save, read, refusal):
    save("votes.json", '[{"block": "Zürich"}]'.encode("cp1252"))
    assert "encoding" in refusal("votes.json")
    assert read("votes.json", encoding="cp1252") == [("Zürich",)]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ('{"id": 1}\n{"id": \n{"id": 3}\n', "Malformed JSON"),
        ('{"id": 1}\n' * 30_000 + '{"id": 2', "Malformed JSON"),
        ('{"id": {"0": 1, "1": 2}, "ok": {"0": true, "1": false}}', "orient='records'"),
        ('{"data": [{"id": 1}]}', "records inside 'data'"),
        ("[]", "no records"),
        ("[1, 2]", "no records"),
    ],
    ids=lambda value: value[-16:],
)
def test_other_shapes_are_refused(save, refusal, text, expected):
    assert expected in refusal(save("votes.json", text))


@pytest.mark.parametrize("end", [",", ",\n  "])
def test_an_array_cut_after_a_record_is_refused(save, refusal, end):
    assert "cut short" in refusal(save("votes.json", ARRAY[:-1] + end))
    assert "cut short" in refusal(save("votes.json.gz", gzip.compress((ARRAY[:-1] + end).encode())))


def test_a_late_key_or_array_is_read(save, read):
    rows = read(save("votes.jsonl", '{"id": 1}\n' * 30_000 + '{"id": [2, 3], "count": 5}'))
    assert rows[-2:] == [(["1"], None), (["2", "3"], "5")]


def test_a_shard_may_omit_a_key_that_is_null_throughout(save, load, read):
    save("out/000.json", '{"id": 1, "tags": ["a"]}\n')
    save("out/001.json", '{"id": 2, "block": "B"}\n')
    assert sorted(read("out", ["id", "tags", "block"])) == [("1", ["a"], None), ("2", None, "B")]
    assert load("out", ["id", "block"]).facts[0][:3] == ("parts_without_key", "warning", 1)


def test_ten_thousand_parts(save, tmp_path):
    def cap():
        resource.setrlimit(resource.RLIMIT_CPU, (18, 18))
        resource.setrlimit(resource.RLIMIT_DATA, (1 << 30, 1 << 30))

    for number in range(10_000):
        extra = f', "note_{number % 50}": 1'  # Parts with other keys must still share a scan.
        save(f"out/{number}.jsonl", f'{{"score": {number}, "label": {number % 2}{extra}}}\n')
    run = blocklift("curve", tmp_path / "out", "--table", "checks", "--format", "csv", "--threads", 2, preexec_fn=cap)
    assert "rows_read,note,10000" in run.stdout, run.stderr
