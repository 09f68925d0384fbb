"""Turn the chosen columns into clean codes, and count every cell that changed."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from psyloom.errors import DataError
from psyloom.prose import counted, listed, shortened
from psyloom.readers.answers import Answers
from psyloom.readers.blocks import Block, split_by_scale
from psyloom.readers.cells import folded, to_numbers
from psyloom.readers.codes import (
    core,
    has_gap_coding,
    is_rare,
    lone_high_code,
    plain_missing_codes,
    pooled,
)

Names = dict[Answers, str]


def recode(
    names: Names, scale: tuple[float, float] | None, row_numbers: Sequence[object]
) -> tuple[dict[Answers, tuple[float, float]], list[str]]:
    """Change the columns in place. Return the ends of each one's scale, and the notes.

    `scale` is the lowest and highest answer, if the user gave them.
    """
    notes = []
    for column, name in names.items():
        _refuse_text(column, name, row_numbers, list(names))
    if renumbered := [name for column, name in names.items() if column.is_renumbered]:
        notes.append(
            f"The codes of {listed(renumbered)} followed the alphabet of their labels. They were put in the "
            "order of the labels' meaning."
        )
    blocks = split_by_scale(list(names), same_people=False)
    for block in blocks:
        if block.columns[0].scale:
            notes.append(_code_steps(block, names))
        elif scale:
            notes += _close_gaps(block, names)
            for column in block.columns:
                outside = (column.numbers < scale[0]) | (column.numbers > scale[1])
                column.remove(np.flatnonzero(outside), "outside --scale")
        else:
            _remove_codes(block, plain_missing_codes(_tally(block)), "a missing code off the scale")
            if block.kind == "numbers":
                notes += _close_gaps(block, names)
                notes += _apply_declared_scale(block, names)
                notes += _remove_strays(block, names)
                _refuse_doubtful_zero(block, names)
    return {column: ends for block in blocks for column, ends in _scale_ends(block, scale).items()}, notes


def _scale_ends(block: Block, given: tuple[float, float] | None) -> dict[Answers, tuple[float, float]]:
    """An end that nobody chose is known only if it was declared."""
    tally = _tally(block)
    seen = (min(tally, default=np.nan), max(tally, default=np.nan))
    ends = {}
    for column in block.columns:
        stated = given or column.declared_range() or seen
        ends[column] = stated if stated[0] <= seen[0] and seen[1] <= stated[1] else seen
    return ends


def _tally(block: Block) -> dict[float, int]:
    return pooled(column.tally() for column in block.columns)


def _named(block: Block, names: Names) -> str:
    first, last = names[block.columns[0]], names[block.columns[-1]]
    return f"{first} to {last}" if len(block) > 2 else listed(names[column] for column in block.columns)


def _remove_codes(block: Block, codes: set[float], why: str) -> None:
    for column in block.columns:
        for code in codes:
            column.remove_number(code, why)


def _refuse_text(column: Answers, name: str, row_numbers: Sequence[object], chosen: list[Answers]) -> None:
    if column.is_free_text:
        raise DataError(f"{name} holds free text or dates, not ratings. Leave it out with --columns.")
    if not column.labels:
        return
    scale = next((other.scale for other in chosen if other.scale), None)
    strays = {
        value: label
        for value, label in column.labels.items()
        if not column.is_mostly_labels() or (scale and scale.step(label) is None)
    }
    if strays and column.counts[list(strays)].sum() <= 0.2 * column.counts.sum():
        value, label = next(iter(strays.items()))
        raise DataError(
            f"{name} has the answer {shortened(label, 40)!r} in row "
            f"{row_numbers[int(np.argmax(column.cells == value))]}, which is not on its scale. Correct the "
            f'cell, count it as missing with --missing "{shortened(label, 40)}", or place it with --order.'
        )
    kin = [other for other in chosen if set(other.labels.values()) & set(column.labels.values())]
    labels = {folded(label): label for other in kin for label in other.labels.values()}
    shown = listed((repr(shortened(label, 70)) for label in sorted(labels.values())), most=15)
    raise DataError(
        f"The answers to {name} are worded, and their order cannot be known: {shown}. Give the labels from "
        'low to high, as in --order "Lowest < Middle < Highest". Name any that is no answer with --missing.'
    )


def _code_steps(block: Block, names: Names) -> str:
    scale = block.columns[0].scale
    steps = list(_tally(block))
    first_code = scale.first_code if scale else None
    codes = {
        step: place + 1.0 if first_code is None else step + first_code for place, step in enumerate(steps)
    }
    labels: dict[float, str] = {}
    for column in block.columns:
        column.numbers = np.array([codes.get(step, np.nan) for step in column.numbers])
        for code, label in zip(column.numbers, column.values, strict=True):
            if not np.isnan(code):
                labels.setdefault(code, shortened(" ".join(str(label).split()), 40))
    coding = ", ".join(f"{code:g} = {labels[code]}" for code in sorted(labels))
    return f"The worded answers to {_named(block, names)} were coded as {coding}."


def _close_gaps(block: Block, names: Names) -> list[str]:
    tallies = {column: core(column.tally()) for column in block.columns}
    usual, count = Counter(tuple(tally) for tally in tallies.values()).most_common(1)[0]
    notes = []
    for column, tally in tallies.items():
        if count < 2 or not has_gap_coding(list(tally), usual):
            continue
        foreign = [number for number in tally if number not in usual]
        # With a category unchosen, a 9 for "don't know" or a slip of the finger would pass for one.
        if foreign == [lone_high_code(tally)] or all(is_rare(tally[number], tally) for number in foreign):
            continue
        codes = dict(zip(tally, usual, strict=True))
        column.numbers = np.array([codes.get(number, number) for number in column.numbers])
        notes.append(
            f"{names[column]} was coded {', '.join(f'{number:g}' for number in tally)} among items coded "
            f"{usual[0]:g} to {usual[-1]:g}. It was put on their scale, in the same order."
        )
    return notes


def _apply_declared_scale(block: Block, names: Names) -> list[str]:
    tally, misfits = core(_tally(block)), []
    for column in block.columns:
        if not (declared := column.declared_range()):
            continue
        outside = [number for number in column.tally() if not declared[0] <= number <= declared[1]]
        for number in outside:
            # Data recoded to start at 0 never reaches the top that its codebook still states.
            is_no_answer = number == declared[0] - 1 == 0 and declared[1] in tally
            if is_no_answer or number not in tally or is_rare(tally[number], tally):
                column.remove_number(
                    number, f"outside the declared scale, {declared[0]:g} to {declared[1]:g}"
                )
            else:
                misfits.append(names[column])
    if not misfits:
        return []
    return [
        f"The answers to {listed(dict.fromkeys(misfits))} run from {min(tally):g} to {max(tally):g}, unlike "
        "their declared scale. They seem to have been recoded, and were kept as they are."
    ]


def _remove_strays(block: Block, names: Names) -> list[str]:
    tally = _tally(block)
    scale = core(tally)
    if code := lone_high_code(scale):
        del scale[code]
    # A half point between two categories is on the scale.
    strays = {number for number in tally if scale and not min(scale) <= number <= max(scale)}
    _remove_codes(block, strays, f"off the scale of {min(scale, default=0):g} to {max(scale, default=0):g}")
    top = max(scale, default=0)
    holders = [column for column in block.columns if top in column.tally()]
    if len(block) < 5 or len(holders) > len(block) / 5 or scale.get(top, 0) > 2 * len(holders):
        return []
    return [
        f"Only {counted(scale[top], 'answer')} ({listed(names[column] for column in holders)}) reached "
        f"{top:g}, which was kept as the top of the scale. If it is a typing error, use --missing {top:g}."
    ]


def _refuse_doubtful_zero(block: Block, names: Names) -> None:
    tally = _tally(block)
    is_declared = all(column.declared_range() for column in block.columns)
    if is_declared or len(tally) < 3 or min(tally) != 0 or not is_rare(tally[0], tally):
        return
    # Among ceiling-heavy answers a rare 0 is no surprise if another item makes free use of it.
    own = (column.tally() for column in block.columns)
    if any(counts.get(0, 0) > max(0.05 * sum(counts.values()), 3) for counts in own):
        return
    raise DataError(
        f"0 is {tally[0]:,} of the {sum(tally.values()):,} answers to {_named(block, names)}, so rare that "
        "it could be the lowest answer or a code for no answer. Say which: --missing 0 if the scale runs "
        f"from 1 to {max(tally):g}, or --scale 0:{max(tally):g} if 0 is an answer."
    )


def changed_cells(names: Names) -> list[tuple[str, str, str, int, str]]:
    """Item, value, what it became, the number of cells, and why."""
    changes = []
    for column, name in names.items():
        before = to_numbers(column.values).to_numpy()
        for value in np.flatnonzero(column.numbers != before).tolist():
            number, was_number = column.numbers[value], not np.isnan(before[value])
            shown = f"{before[value]:g}" if was_number else " ".join(str(column.values[value]).split())
            if value in column.removed:
                changes.append((name, shown, "missing", int(column.counts[value]), column.removed[value]))
            elif not np.isnan(number):
                why = "put on the scale of the other items" if was_number else "a worded answer"
                changes.append((name, shown, f"{number:g}", int(column.counts[value]), why))
    return changes
