"""What is worth telling of an audit. SQL has made each judgement and sentence, and put them in order."""

from collections.abc import Iterator
from functools import cached_property

import duckdb

from blocklift_sql.analyses.audit.plan import LIMITS
from blocklift_sql.analyses.audit.result import AuditResult
from blocklift_sql.output import presentation as shown
from blocklift_sql.output.presentation import Chart, Column, Presentation, Section, Table
from blocklift_sql.output.rows import Excerpt, Row, first, records
from blocklift_sql.output.text import (
    Figure,
    badge,
    check_text,
    counted,
    fixed,
    percent,
    points,
    round_percent,
    shortened,
    signed,
    significant,
    times,
    with_interval,
)
from blocklift_sql.tiers import THRESHOLDS
from blocklift_sql.votes.moves import funding_rule, named_moves
from blocklift_sql.votes.scoring import scoring

MOST_ROWS, MOST_IN_TERMINAL, _MOST_DRAWN, _MOST_NAMED, _MOST_IN_DETAIL = LIMITS.summary_rows, 8, 6, 4, 200
_MOST_IMPACTS, _MOST_MOVES, _MOST_PAIRS_UNASKED, _MOST_ACROSS, _MOST_DOWN = 6, 30, 1_000_000, 14, 24
_IS_FINDING = "verdict in ('detected', 'partially_detected')"
_HELD_BACK = "Where one side has almost no selections, the ratio is the least that the data supports."
_PER_VOTER = "name in ('per_voter_reverses', 'listed_voters_without_rows')"


class Story:
    noun = "block"
    caveats = "These are associations, not causes, unless the blocks were assigned at random."

    def __init__(self, result: AuditResult) -> None:
        self.result, self.settings, self.keys = result, result.settings, result.plan.tables["detection"]
        self.words, self.roles = result.plan.context.words, result.plan.context.roles
        self.rate = significant if self.roles.amount else percent
        self.ratio = "Like for like" if self.words.is_adjusted else "Ratio"
        [self.size] = records(result._model("audit_size"))
        self.kinds = [kind for kind in ("attribute", "cluster") if self.size[f"{kind}_cells"]]
        listed = sorted(records(result._model("summary_cells")), key=lambda row: row["place"])
        self.on_labels = _excerpt([row for row in listed if row["kind"] != "block"])
        self.overall = _excerpt([row for row in listed if row["kind"] == "block"])
        if self.roles.slice_by and not self.on_labels.rows:
            self.overall = self._by_slice(self.cells.filter("kind = 'block'"))
        self.rows = sorted(self.on_labels.rows + self.overall.rows, key=lambda row: row["place"])
        has_targets = result.plan.context.has_targets
        self.pooled = records(result.target_lift.order("p_value").limit(_MOST_NAMED)) if has_targets else []

    @cached_property
    def cells(self) -> duckdb.DuckDBPyRelation:
        return self.result._model("sentences").filter("not is_mirror and reason_code <> 'reference'")

    @cached_property
    def judged(self) -> list[Row]:
        return records(self.result._model("judged_blocks").order(self.keys))

    def presentation(self) -> Presentation:
        headline, *more = filter(None, self.opening())
        impact = self.funding_section() if self.settings.budget else self.impact_section()
        return Presentation(
            subject=f"Audit of the {self.words.measure}",
            headline=headline,
            elaboration=" ".join(more),
            sections=[*self.gap_sections(), self.target_section(), impact],
            caveats=self.caveats,
            counted=self.counted(),
            charts=self.charts,
            details=self.details,
        )

    def _by_slice(self, overall: duckdb.DuckDBPyRelation) -> Excerpt:
        """Every slice in order, or if there are too many, each block's clearest, so that no block fills the table."""
        if not self.overall.left_out:
            return first(overall.order(f"{_in_order('slice')}, place"), MOST_ROWS)
        each = "over (partition by grouping_number, block)"
        same = f"count(*) filter (significant and effect > 1) {each} as above, "
        same += f"count(*) filter (significant and effect < 1) {each} as below, count(*) {each} as slices"
        clearest = overall.project(f"*, {same}, min(place) {each} as best").filter("place = best").order("place")
        rows = records(clearest.limit(MOST_ROWS))
        return Excerpt(rows, self.overall.total - len(rows))

    def opening(self) -> list[str | None]:
        if not self.rows:
            return [f"The {self.words.measure} is {self.rate(self.size['rate'])}, and there is nothing to compare."]
        top, pooled = self.rows[0], self.pooled[0] if self.pooled else None
        is_overall = top["kind"] == "block" or not top["significant"]
        doubts = self.doubts() if is_overall else []
        is_pooled_finding = pooled and pooled["verdict"] in ("detected", "partially_detected")
        if pooled and (self.settings.own_group or (is_pooled_finding and top["reason_code"] != "finding")):
            rates, stop, judgement = pooled["sentence"].partition(" with no preference. ")
            return [top["caveat"], rates + stop.rstrip(), judgement]
        if top["significant"] or top["effect"] is None:
            lift = None
            if top["is_head_to_head"] and top["lift"] is not None:
                lift = f"Over everyone's {self.rate(top['global_rate'])}, the lift is {times(top['lift'])}."
            return [
                top["caveat"],
                f"The {top['rates']}{top['size']}.",
                top["judgement"],
                lift,
                *(doubts or [top["in_all"]]),
            ]
        nothing = "No gap is beyond chance" + (f" within the same {self.words.within}" if self.words.within else "")
        unseen = hiding(self.judged)
        if len(self.rows) == 1 and not self.overall.left_out:
            return [top["caveat"], f"{nothing}: the {top['rates']}.", top["judgement"], unseen, *doubts]
        overall = f"{self.words.measure} is {self.rate(self.size['rate'])}"
        return [top["caveat"], f"{nothing}: over all blocks, the {overall}.", unseen, *doubts]

    def doubts(self) -> list[str]:
        """Why a gap per row may not be one per voter."""
        return [check_text(row) for row in records(self.result.checks.filter(_PER_VOTER))]

    def counted(self) -> str:
        exposed, voter, weight = self.size["exposed"], self.words.voter, self.roles.exposed or self.roles.count
        what, per = f"{exposed:,} times that an item was shown", "time shown"
        if weight:
            name = f"`{weight.name}`" if weight.is_column or weight.is_named else "the counts"
            what, per = f"{exposed:,} cases, the sum of {name}", "case"
        elif not self.roles.item:
            what, per = counted(exposed, "row"), "row"
        figures = f"{'Means' if self.roles.amount else 'Rates'} are per {per}"
        if self.settings.independent_rows:
            return (
                f"Counted: {what}. {figures}, and each is taken as a different {self.settings.voter_noun or 'person'}."
            )
        keys = [voter, *[self.words.slice] * bool(self.roles.slice_by), *self.words.blocks * self.settings.paired]
        each = "" if keys == ["voter"] else f" (one per {' and '.join(keys)})"
        if self.settings.selections_only and self.roles.amount:
            how = scoring(self.result.plan.context, self.result.checks)
            return f"Counted: the ballots of {counted(self.size['voters'], 'voter')}{each}. {how}"
        return f"Counted: {what}, from {counted(self.size['voters'], 'voter')}{each}. {figures}, not per voter."

    def gap_sections(self) -> list[Section]:
        heading = (
            f"No finding on any {' or '.join(getattr(self.words, kind) for kind in self.kinds)}; these come nearest"
        )
        if self.on_labels.rows and (best := self.on_labels.rows[0])["significant"]:
            is_finding = best["reason_code"] == "finding"
            heading = "Findings, the clearest first" if is_finding else "Real gaps, too small to be findings"
        overall = ("Over all items" if self.kinds else "Each block") + ", the clearest first" * bool(
            self.overall.left_out
        )
        if self.overall.rows and "slices" in self.overall.rows[0]:
            overall = f"Each block in the {self.words.slice} where its gap is clearest"
        tables = [(heading, self.on_labels), (overall, self.overall)]
        tables = sorted((pair for pair in tables if pair[1].rows), key=lambda pair: self.rows[0] not in pair[1].rows)
        sections = [Section(heading, [self._gap_table(excerpt)]) for heading, excerpt in tables]
        return [*sections, Section("", [self._other_blocks(), self._legend(), self._lone_voters()])]

    def _lone_voters(self) -> str:
        could_judge = (
            self.roles.item and self.roles.voter and not (self.settings.paired or self.settings.selections_only)
        )
        if not could_judge or 2 * self.size["lone_voters"] <= self.size["block_cells"]:
            return ""
        return (
            "Most blocks have one voter, whose gap over all items could always be chance among voters. To ask who "
            "differs from the others on the same items, use --judges in place of --block."
        )

    def _gap_table(self, excerpt: Excerpt) -> Table:
        rows, is_overall = excerpt.rows, excerpt.rows[0]["kind"] == "block"
        others = {row["rest_name"] if row["is_head_to_head"] else None for row in rows}
        baseline = "Everyone" if others == {None} else "Against"
        if len(others) == 1 and (name := rows[0]["rest_name"])[0].isalpha() and None not in others:
            baseline = shortened(name, 12)
        columns = [
            *self.names(*sorted({row["kind"] for row in rows} - {"block"})),
            Column(
                "Mean" if self.roles.amount else "Rate",
                lambda row: Figure(f"{self.rate(row['rate'])} (of {row['exposed']:,})"),
            ),
            Column(baseline, "baseline", self.rate),
            *[Column("The rest", "rest_rate", self.rate, 2)] * (rows[0]["has_two_blocks"] and others == {None}),
            Column("Lift", "lift", times),
            *self._verdict(self.ratio),
        ]
        source = "gaps" if is_overall else "findings" if rows[0]["reason_code"] == "finding" else "gaps"
        excerpt = excerpt if is_overall or rows[0]["significant"] else Excerpt(rows[:3])
        return Table(source, excerpt, columns, MOST_IN_TERMINAL if excerpt.left_out else MOST_ROWS, remark)

    def names(self, *kinds: str, by_slice: bool = True) -> list[Column]:
        """The columns that say what a row is about, under the user's own names."""
        blocks = self.words.blocks
        by_column = dict(zip((role.name for role in self.roles.block), blocks, strict=True))

        def block(row: Row) -> str:
            column = row.get("block_name") or by_column.get(row.get("block_column", ""))
            return f"{column} = {row['block']}" if blocks[1:] else str(row["block"])

        def label(kind: str) -> Column:
            heading = getattr(self.words, kind)
            return Column(heading, lambda row: row["label"] if row.get("kind") == kind else row.get(kind), priority=0)

        sliced = [Column(self.words.slice, "slice", priority=0)] if self.roles.slice_by and by_slice else []
        return [*sliced, Column("block" if blocks[1:] else blocks[0], block, priority=0), *map(label, kinds)]

    def _legend(self) -> str:
        tested = [row for row in self.rows if row["effect"] is not None]
        if not tested:
            return ""
        rests = {row["rest"] for row in tested}
        rest = rests.pop() if len(rests) == 1 else "the rest"
        same = [*["items"] * bool(self.roles.item), *[self.words.within] * bool(self.words.within)]
        allowing = ", allowing for a block that selects more or less of everything"
        allowing *= any(row["kind"] != "block" for row in tested)
        detected, partially, _ = THRESHOLDS.values()
        return (
            f"Lift: the block's {'mean' if self.roles.amount else 'rate'} over everyone's. {self.ratio}: its "
            f"ratio to {rest}{' on the same ' * bool(same)}{' and '.join(same)}{allowing}, with a "
            f"{round_percent(self.settings.confidence_level)} interval; 1 is no gap. "
            + f"{_HELD_BACK} "
            * any(row["is_held_back"] for row in tested)
            + f"The verdict grades that ratio's size, not how sure it is: detected is {detected:g} times or more, "
            f"up or down, and partially detected {partially:g} to {detected:g}. "
            "Both are beyond chance." * any(row["reason_code"] == "finding" for row in tested)
        )

    def _other_blocks(self) -> str:
        if not self.on_labels.rows or self.on_labels.rows[0]["reason_code"] != "finding":
            return ""
        judged = self.judged
        others = [row for row in judged if not row["has_finding"]]
        if not others:
            return ""
        count = f"Blocks with a finding: {len(judged) - len(others):,} of {len(judged):,}."
        if len(others) > _MOST_NAMED or self.keys != "block":
            return f"{count} {hiding(others, ' among the others')}"
        names = ", ".join(f'"{row["block"]}"' for row in others)
        return f"{count} There is none for {names}. {hiding(others, ' there')}"

    def target_section(self) -> Section:
        if not self.pooled:
            return Section("", [])
        blocks = first(self.result.detection.filter("basis = 'targets'").order(f"not {_IS_FINDING}, {self.keys}"))
        columns = [
            *self.names(),
            Column("Targets", lambda row: shortened(row["evidence"] or "", 160)),
            Column("Average lift", "average_lift", times),
            Column("Lift's tier", "lift_tier", badge),
            Column("Verdict", "verdict", badge),
        ]
        note = (
            f"Targets are what a {self.noun} was suspected of favouring. The tier grades the lift alone; "
            "go by the verdict."
        )
        opening = " ".join(filter(None, self.opening()))
        pooled = [row["sentence"] for row in self.pooled if row["sentence"] not in opening]
        return Section(f"Each {self.noun} on its targets", [Table("detection", blocks, columns, 6, note=note), *pooled])

    def _moves(self) -> duckdb.DuckDBPyRelation:
        """Leaving out any voters moves close ranks, so it is news only for a block with a finding, or a budget."""
        if self.settings.budget:
            return self.result.impact
        return self.result.impact.set_alias("moves").join(self.result.findings.set_alias("found"), self.keys, "semi")

    def _impact_pairs(self) -> int:
        return self.result.impact_pairs if self.settings.budget or self.size["findings"] else 0

    def funding_section(self) -> Section:
        if len(self.result.checks.filter("name = 'impact_left_out'")):
            return Section("", [])
        votes = self.result.plan.context
        moves = self.result.impact.aggregate(
            f"{self.keys}, sum(cost) as money, list({{item: item, change: change}} order by item_rank, item) as moves"
        )
        blocks = first(moves.order(f"money desc, {self.keys}"), _MOST_IMPACTS)
        if not blocks.rows:
            return Section("", [f"Leaving out any one {self.noun} would fund the same items. {funding_rule(votes)}"])
        note = f"{funding_rule(votes)} Leaving out anyone can change that, so a change alone is no sign of bias."
        columns = [*self.names(), Column("Without it", lambda row: named_moves(votes, row["moves"]))]
        return Section("Impact on what is funded", [Table("impact", blocks, columns, 4, note=note)])

    def impact_section(self) -> Section:
        top, pairs = f"the top {counted(self.settings.top, 'item')}", self._impact_pairs()
        if not 0 < pairs <= _MOST_PAIRS_UNASKED:
            return Section("", [f"For what each block changed in {top}, see --table impact." * bool(pairs)])
        counts = "count(*) filter (change = 'leaves') as leaving, count(*) filter (change = 'enters') as entering"
        moves = self._moves().aggregate(f"{self.keys}, {counts}")
        moves = moves.project(f"*, greatest(leaving, entering) > {self.settings.top} as is_tied")
        blocks = first(moves.order(f"is_tied, leaving + entering desc, {self.keys}"), _MOST_IMPACTS)
        if not blocks.rows:
            return Section("", [f"Leaving out a block with a finding would not change {top}."])
        if all(row["is_tied"] for row in blocks.rows):
            return Section("", [f"Impact on {top}: {_change(blocks.rows[0])}."])
        note = "Leaving out anyone moves close ranks, so a change alone is no sign of bias."
        table = Table("impact", blocks, [*self.names(), Column("Without it", _change)], 4, note=note)
        return Section(f"Impact on {top}, by {self.words.measure if self.roles.amount else 'rate'}", [table])

    def details(self) -> Iterator[Section]:
        for kind in ("block", *self.kinds):
            table, labels = f"{kind}_lift", [] if kind == "block" else [kind]
            order = ", ".join([_in_order("slice")] * bool(self.roles.slice_by) + [self.keys, *labels])
            rows = self.result.table(table)
            # Every slice is there. Of too many labels, the findings and then the largest cells are.
            most = _MOST_IN_DETAIL * (1 if labels else 10)
            kept = rows.order(f"not {_IS_FINDING}, exposed desc, {order}").limit(most).order(order)
            excerpt = Excerpt(records(kept), max(len(rows) - most, 0))
            about = f"on each {getattr(self.words, kind)}" if labels else "over all items"
            columns = [*self.names(*labels), *self._figures()]
            yield Section(f"Each {self.noun} {about}, in full", [Table(table, excerpt, columns, remark=self._counts)])
        if 0 < self._impact_pairs() <= _MOST_PAIRS_UNASKED:
            moves = first(self._moves().order(f"{self.keys}, item_rank, item"), _MOST_MOVES)
            ranks = [Column("Rank", "item_rank"), Column(f"Without the {self.noun}", "item_rank_without")]
            columns = [*self.names(), Column(self.words.item, "item"), Column("Change", "change"), *ranks]
            yield Section("The items that move", [Table("impact", moves, columns)])

    def _figures(self) -> list[Column]:
        return [
            Column("Mean" if self.roles.amount else "Rate", "rate", self.rate),
            Column("Everyone", "global_rate", self.rate),
            Column("Lift", "lift", times),
            *self._verdict(self.ratio),
        ]

    def _verdict(self, heading: str) -> list[Column]:
        return [Column(heading, _effect), Column("Verdict", _standing, badge)]

    def _counts(self, row: Row) -> str:
        """A cell's 2x2 table, and the plain statistics of it."""
        is_amount = bool(self.roles.amount)

        def side(prefix: str) -> str:
            selected, exposed = row[f"{prefix}selected"], row[f"{prefix}exposed"]
            return (
                f"{fixed(selected, 0)} over {exposed:,}"
                if is_amount
                else f"{selected:,} yes, {exposed - selected:,} no"
            )

        facts = {
            self.noun.title(): side(""),
            "Rest": row["rest_exposed"] and side("rest_"),
            "Odds ratio": with_interval(row, "odds_ratio", times),
            "Wilson interval": not is_amount and f"{percent(row['wilson_low'])} to {percent(row['wilson_high'])}",
            "Expected like for like": self.words.is_adjusted
            and row["expected_rate"]
            and self.rate(row["expected_rate"]),
            "Difference": with_interval(row, "difference", *((signed, "") if is_amount else (points, " points"))),
            "Reason": row["reason"],
        }
        return " ".join(f"{name}: {fact}." for name, fact in facts.items() if fact)

    def charts(self) -> Iterator[Chart]:
        rows = [row for row in self.rows if row["baseline"] is not None][:_MOST_DRAWN]
        rows = [row for row in rows if row["significant"]] or rows
        others = {row["rest"] if row["is_head_to_head"] else "everyone" for row in rows}
        other = others.pop() if len(others) == 1 else "what it is compared with"
        if pairs := [shown.Pair(row["subject"], row["told_rate"], row["baseline"], row["significant"]) for row in rows]:
            title = "The clearest gaps" if rows[0]["significant"] else "None of these gaps is beyond chance"
            note = f"The dot is the {self.noun}, and the black bar is {other}."
            yield shown.BesideBaseline("rates", title, note, pairs, self.words.measure, not self.roles.amount)
        estimates = [
            shown.Estimate(
                row["subject"], row["effect"], row["effect_ci_low"], row["effect_ci_high"], row["significant"]
            )
            for row in rows
            if row["effect"] is not None
        ]
        if estimates:
            note = "The dot is the ratio behind the verdict, and the line its interval. Grey ones are within chance."
            yield shown.Intervals("forest", "How large, and how sure", note, estimates)
        maps = map(self._heatmap, ("heatmap", "clusters"), self.kinds or ["block"])
        yield from (chart for chart in maps if chart.cells)

    def _heatmap(self, name: str, kind: str) -> shown.Heatmap:
        """The blocks and labels of the clearest findings, then the most exposed, and the cells where they cross."""
        keys, label, noun = self.keys, kind, getattr(self.words, kind, "")
        if kind == "block" and self.roles.slice_by:
            keys, label, noun = keys.removeprefix("slice, "), "slice", self.words.slice
        elif kind == "block":
            label = "'all items'"
        order = f"not {_IS_FINDING}, case when {_IS_FINDING} then round(-abs(ln(effect_low)), 7) end, exposed desc"
        place = f"row_number() over (order by {order}, {label}, {keys}) as place"
        cells = self.result.table(f"{kind}_lift").project(
            f"{keys}, concat_ws(': ', {keys}) as name, {label} as label, lift, {_IS_FINDING} as is_finding, {place}"
        )
        blocks, labels = (cells.aggregate(f"{key}, min(place) as best") for key in (f"{keys}, name", "label"))
        across = records(blocks.order("best").limit(_MOST_ACROSS).order(keys))
        down = records(labels.order("best").limit(_MOST_DOWN).order(_in_order("label")))
        columns, rows = [row["name"] for row in across], [row["label"] for row in down]
        crossed = cells.filter(_is_among("name", columns) & _is_among("label", rows)).order("place")
        note = (
            f"Lift is a {self.noun}'s {self.words.measure} over everyone's: 1 is no different. Bold cells are findings."
        )
        if len(blocks) > len(columns) or len(labels) > len(rows):
            note += (
                f" Shown: {len(columns)} of {counted(len(blocks), self.noun)} and {len(rows)} of "
                f"{counted(len(labels), label)}, the clearest findings first. The table {kind}_lift has the rest."
            )
        tiles = [shown.Cell(row["name"], row["label"], row["lift"], row["is_finding"]) for row in records(crossed)]
        title = f"Lift by {' and '.join(filter(None, [', '.join(self.words.blocks), noun]))}"
        return shown.Heatmap(name, title, note, columns, rows, tiles, "Lift")


def _excerpt(rows: list[Row]) -> Excerpt:
    return Excerpt(rows, rows[0]["listable"] - len(rows) if rows else 0)


def _in_order(column: str) -> str:
    return f"try_cast({column} as double), {column}"


def _is_among(column: str, values: list[str]) -> duckdb.Expression:
    return duckdb.ColumnExpression(column).isin(*map(duckdb.ConstantExpression, values or [""]))


def _effect(row: Row) -> Figure | None:
    """As `shown_limits` writes it in SQL."""
    if row["effect"] is None:
        return None
    low, high = times(row["effect_ci_low"]), times(row["effect_ci_high"])
    limits = [[f"{low} to {high}", f"{low} or more"], [f"{high} or less", "any size"]]
    return Figure(
        f"{times(row['effect'])} ({limits[row['effect_ci_low'] <= 0.010001][row['effect_ci_high'] >= 99.999]})"
    )


def _standing(row: Row) -> str:
    """A tier alone would call a small but certain gap inconclusive, or not detected."""
    return {"small_gap": "real, but small", "reference": "reference"}.get(row["reason_code"], str(row["verdict"]))


def remark(row: Row) -> str:
    """What a row's figures leave unsaid."""
    facts = [
        row["effect"] is not None and row["chance"] not in ("beyond chance", "within chance") and row["chance"],
        not row["significant"] and row["cause"],
        row["opposite"] and row["opposite"].rstrip("."),
        row.get("slices")
        and "beyond chance: higher in {above:,} of its {slices:,} slices, lower in {below:,}".format(**row),
        row["is_reversed"] and "the direction reverses without strata",
        row["echoes"] and f"its gaps on {shortened(row['echoes'], 100)} only follow from this one",
    ]
    return " ".join(f"{fact[0].upper()}{fact[1:]}." for fact in facts if fact)


def hiding(blocks: list[Row], where: str = "", noun: str = "block") -> str:
    """How large a gap these rows of `judged_blocks` leave possible."""
    limits = [row["ruled_out"] for row in blocks if row["ruled_out"] is not None]
    if not limits:
        return f"A gap of any size could still be hiding{where}."
    if unbounded := len(blocks) - len(limits):
        return (
            f"A gap of any size could still be hiding in {unbounded:,} of the {len(blocks):,} {noun}s"
            f"{' without a finding' * bool(where)}, and one of up to {times(max(limits))} times in the rest."
        )
    return f"A gap of up to {times(max(limits))} times could still be hiding{where}."


def _change(row: Row) -> str:
    if row["is_tied"]:
        return "too many items tie to say which would move"
    return f"{counted(row['leaving'], 'item')} would leave and {row['entering']:,} enter"
