"""Dates in text, and time zones."""

import pandas as pd
import pytest

import blocklift_sql as bl
from tests.support import write

HEADER = "voter_id,item_id,block,selected,day\n"
READINGS = {
    "20/12/2024": "2024-12-20 00:00:00",
    "12/20/2024 9:05": "2024-12-20 09:05:00",
    "13.1.2025": "2025-01-13 00:00:00",
    "03/03/2025": "2025-03-03 00:00:00",
    "20250110": "2025-01-10 00:00:00",
    "2025/1/5": "2025-01-05 00:00:00",
    "4 Jan 2025": "2025-01-04 00:00:00",
    "04-DEC-2024": "2024-12-04 00:00:00",
    "September 9, 2024 13:00:05": "2024-09-09 13:00:05",
    "2024-12-31T23:30:00-02:00": "2025-01-01 01:30:00",
    "2025-01-01 00:30:00.000 +0100": "2024-12-31 23:30:00",
    "2025-01-01 00:30:00 Europe/Paris": "2024-12-31 23:30:00",
}
SPELLINGS = "n,day\n" + "".join(f'1,"{day}"\n' for day in READINGS)


def flags(values):
    return [str(value).lower() for value in values]


def test_a_date_with_one_reading_is_read(computed):
    assert computed(SPELLINGS, "day::timestamp") == list(READINGS.values())


@pytest.mark.parametrize(
    "test", ["day >= '2025-01-01'", "'2025' <= trim(day)", "day between '2025-01-01' and '2030-1-1'"]
)
def test_dates_are_compared_as_dates(computed, test):
    assert computed(SPELLINGS, test) == flags(day >= "2025" for day in READINGS.values())


@pytest.mark.parametrize(
    ("day", "expression"),
    [
        ("28/01/25", "strftime(day, '%Y-%m')"),
        ("03/02/25", "day >= '2025-01-01'"),
        ("28-01-25", "cast(day as date)"),
        ("28/01/25", "try_cast(day as date)"),
        ("03/02/2025", "day >= '2025-02'"),
        ("45667", "day >= '2025-01-01'"),
        ("45667", "day = '2025-01-10'"),
        ("2025-01-04 09:00:00 PM", "hour(day)"),
        ("03/02/2025", "day > shown"),
        ("03/02/2025", "day = shown"),
        ("03/02/25", "greatest(day, shown)"),
        ("2025-01-04", "day >= '01/02/2025'"),
    ],
)
def test_a_date_with_several_readings_is_refused(computed, day, expression):
    with pytest.raises(bl.InputError, match=r"strptime\(day"):
        computed(f"day,shown\n{day},2025-02-01\n", expression)


def test_the_mends_in_the_message_work(computed):
    assert computed("day,n\n28/01/25,1\n", "strptime(day, '%d/%m/%y') >= '2025-01-28'") == ["true"]
    assert computed("day,n\n45667,1\n", "date '1899-12-30' + cast(day as integer)") == ["2025-01-10"]


def test_two_text_columns_are_compared_as_what_they_hold(computed):
    rows = "a,b\n13/01/2025,20/12/2024\n4 Jan 2025,2025-01-05\n"
    rows += "2025-01-01T12:00+02:00,2025-01-01T11:00Z\n10,9\nmark12,3dec45\n"
    later = flags([True, False, False, True, True])
    assert computed(rows, "a > b") == computed(rows, "coalesce(a, b) > b") == later
    assert computed(rows, "b between b and a") == computed(rows, "greatest(a, b) = a") == later
    assert computed("a,b\n20250104,2025-01-04\n03/02/25,04/02/25\n007,7\n", "a = b") == flags([True, False, False])


def test_a_word_among_dates_is_not_a_given_date(computed):
    assert computed("wave,n\npilot,1\n4 Jan 2025,1\n", "wave <> '2025-01-04'") == flags([True, False])


def test_whole_numbers_that_spell_dates(computed):
    assert computed(pd.DataFrame({"day": [20241231, 20250110]}), "day >= '2025-01-01'") == flags([False, True])


@pytest.mark.parametrize(("first", "second"), [("28/01/25", "03/02/25"), ("45667", "2025-01-04")])
def test_latest_refuses_dates_that_it_cannot_order(tmp_path, first, second):
    with pytest.raises(bl.InputError, match="strptime"):
        bl.audit(**write(tmp_path, votes=f"{HEADER}1,1,A,0,{first}\n1,1,A,1,{second}\n2,1,B,0,\n"), latest="day")


def test_latest_follows_instants_through_the_hour_that_comes_twice(tmp_path):
    rows = "1,1,A,1,2024-10-27T02:40+02:00\n1,1,A,0,2024-10-27T02:10+01:00\n2,1,A,1,20/12/2024\n2,1,A,0,13/01/2025\n"
    result = bl.audit(**write(tmp_path, votes=HEADER + rows), latest="day", time_zone="Europe/Paris")
    assert result.block_lift.select("selected, exposed").fetchall() == [(0, 2)]


@pytest.mark.parametrize(
    ("expression", "zone", "expected"),
    [
        ("strftime(seen, '%Y-%m')", "UTC", "2025-02"),
        ("strftime(seen, '%Y-%m')", "america/new_york", "2025-01"),
        ("seen::date", "America/New_York", "2025-01-31"),
        ("seen >= '2025-02-01'", "America/New_York", "false"),
        ("seen = '2025-02-01 03:30:00+02:00'", "Asia/Tokyo", "true"),
        ("epoch(seen)", "Asia/Tokyo", "1738373400"),
        ("hour(to_timestamp(epoch(seen)))", "Asia/Tokyo", "10"),
        ("hour(seen::timestamptz at time zone 'Europe/Paris')", "Asia/Tokyo", "2"),
    ],
)
def test_text_and_typed_instants_are_read_in_the_time_zone(computed, expression, zone, expected):
    text = "2025-01-31T23:30:00-02:00"
    for source in (f"seen,n\n{text},1\n", pd.DataFrame({"seen": pd.to_datetime([text], utc=True)})):
        assert computed(source, expression, time_zone=zone) == [expected]


@pytest.mark.parametrize("zone", ["Europe/Pariss", "EST", "+02:00"])
def test_a_zone_must_be_a_place(computed, zone):
    with pytest.raises(bl.InputError, match=r"time_zone.*Europe/Paris"):
        computed("a,b\n1,2\n", "a", time_zone=zone)


def test_times_of_day_are_compared_by_the_clock(computed):
    rows = "n,a,b\n1,9:30,10:00\n1,10:00:00,10:00\n1,23:05,9:05:30\n"
    assert computed(rows, "a < b") == computed(rows, "a < '10:00'") == flags([True, False, False])
    assert computed(rows, "a between '9:30' and '10:00'") == flags([True, True, False])
    with pytest.raises(bl.InputError, match="24-hour"):
        computed("n,a\n1,9:30 PM\n", "a < '10:00'")


def test_three_text_columns_are_not_ordered_by_the_alphabet(computed):
    rows = "n,a,b,c\n1,9,10,2\n"
    assert computed(rows, "greatest(a, b, c) = 10") == ["true"]
    with pytest.raises(bl.InputError, match="Cast each"):
        computed(rows, "greatest(a, b, c)")
