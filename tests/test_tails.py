"""The SQL tails and quantiles against SciPy, as DuckDB computes them."""

import duckdb
import numpy as np
import pandas as pd
from scipy import stats

from blocklift_sql.compiler.templates import macro

DEGREES = np.concatenate([np.linspace(1, 6, 101), np.geomspace(6.5, 1e9, 100)])
TAILS = np.concatenate([np.geomspace(1e-12, 0.1, 100), np.linspace(0.1, 1, 46)])
LEVELS = np.concatenate([np.linspace(0.01, 0.99, 99), 1 - np.geomspace(1e-2, 1e-9, 50)])
BOUNDED = f"bounded as (select *, {macro('bounded_degrees', 'degrees')} as df from grid)"


def grid(**axes):
    return pd.MultiIndex.from_product(axes.values(), names=list(axes)).to_frame(index=False)


def query(sql, rows):
    with duckdb.connect(config={"autoinstall_known_extensions": False, "threads": 1}) as connection:
        return connection.register("grid", rows).sql(sql).df()


def t_tails(rows):
    return query(f"with {BOUNDED} {macro('t_tail_step', 'bounded', 'tail', 't', 'df')}", rows)


def worst_error(actual, wanted):
    return np.max(np.abs(np.asarray(actual) / np.asarray(wanted) - 1))


def test_the_normal_tail_is_within_four_parts_in_a_million():
    rows = query(f"select z, {macro('normal_tail', 'z')} as tail from grid", grid(z=np.linspace(0, 30, 3001)))
    assert worst_error(rows["tail"], 2 * stats.norm.sf(rows["z"])) < 4e-6


def test_the_normal_quantile_is_exact():
    rows = query(f"select level, {macro('normal_quantile', 'level')} as z from grid", grid(level=LEVELS))
    assert worst_error(rows["z"], stats.norm.isf((1 - rows["level"]) / 2)) < 1e-12


def test_the_t_tail_is_within_a_thousandth_for_any_real_degrees():
    rows = grid(degrees=DEGREES, p=TAILS)
    rows = t_tails(rows.assign(t=stats.t.isf(rows["p"] / 2, rows["degrees"])))
    assert worst_error(rows["tail"], 2 * stats.t.sf(rows["t"], rows["df"])) < 3e-4
    assert worst_error(rows["tail"], 2 * stats.t.sf(rows["t"], rows["degrees"])) < 1e-3


def test_the_t_tail_falls_from_one_towards_zero():
    rows = t_tails(grid(degrees=DEGREES, t=[0, *np.geomspace(1e-6, 1e9, 200)]))
    tails = rows.pivot(index="t", columns="degrees", values="tail").to_numpy()
    assert (tails[0] == 1).all()
    assert (tails[1:] < tails[:-1] * (1 + 1e-9) + 1e-200).all()
    assert ((tails[-1] >= 0) & (tails[-1] < 1e-9)).all()


def test_the_t_quantile_is_within_five_parts_in_ten_thousand_for_any_real_degrees():
    normal = f"normal as (select *, {macro('normal_quantile', 'level')} as z from bounded)"
    steps = macro("t_quantile_steps", "normal", "level", "z", "df")
    rows = query(f"with {BOUNDED}, {normal}, {steps} from t_quantiles", grid(degrees=DEGREES, level=LEVELS))
    assert worst_error(rows["t"], stats.t.isf((1 - rows["level"]) / 2, rows["degrees"])) < 5e-4


def test_degrees_are_held_between_one_and_a_million():
    rows = query(f"with {BOUNDED} from bounded order by degrees", grid(degrees=[0, 0.5, 2.5, 1e6, 1e9]))
    assert list(rows["df"]) == [1, 1, 2.5, 1e6, 1e6]
