"""Groups the lines that a viewer may read by action, and sums up what an action did.

Keys and sums come from those lines alone, so they tell nothing of the lines that were withheld.
"""

from collections.abc import Iterable, Sequence

from ..model import Line
from .model import LineView, OutcomeView
from .visibility import Visibility

_MOST_IN_ONE_STEP = 8


def read_page(rev: int, lines: Sequence[Line], undone: bool, visibility: Visibility) -> list[LineView]:
    """The lines of one step, for a viewer who has this `visibility` of it."""
    groups: list[list[tuple[Line, str]]] = [[]]
    for line in lines:
        if (text := visibility.render(line.text)) and not _sums_up_too_few(line, visibility):
            groups[-1].append((line, text))
        if line.closes and groups[-1]:
            groups.append([])
    if not groups[-1]:
        groups.pop()
    seen: list[LineView] = []
    for group in groups:
        last = group[-1][0]
        # Later steps know an unfinished action by the rev at which it began.
        if last.began:
            action = str(last.began)
        elif group is groups[-1] and last.kind != "outcome":
            action = str(rev)
        else:
            action = f"{rev}.{len(seen)}"
        for line, text in group:
            view = LineView(
                rev, text, f"{rev}.{len(seen)}", line.kind, visibility.render(line.at), undone, action
            )
            seen.append(_with_gist(view, line, visibility))
    return seen


def _sums_up_too_few(line: Line, visibility: Visibility) -> bool:
    """A sum of one combatant, or of none, would tell that someone hidden was among them."""
    return bool(line.gist and line.gist.several and sum(map(visibility.sees, line.gist.involved)) < 2)


def _with_gist(view: LineView, line: Line, visibility: Visibility) -> LineView:
    if gist := line.gist:
        view.title, view.amount = view.text.removesuffix("."), gist.amount
        if gist.real is not None and visibility.knows_numbers(gist.involved[0]):
            view.amount = gist.real
        view.detail = " ".join(filter(None, map(visibility.render, gist.detail)))
        view.minor = gist.minor
        view.involved = tuple(filter(visibility.sees, gist.involved))
        if line.kind == "outcome":
            view.text = _sentences(view.title, view.detail)
    return view


def _sentences(title: str, detail: str) -> str:
    return f"{title}{'' if title.endswith(('!', '?', '…')) else '.'} {detail}".rstrip()


def by_action(lines: Iterable[LineView]) -> list[list[LineView]]:
    """The lines of each action, in the order in which the actions ended."""
    groups: dict[str, list[LineView]] = {}
    for line in lines:
        groups[line.action] = [*groups.pop(line.action, ()), line]
    return list(groups.values())


def outcome_of(lines: Sequence[LineView]) -> OutcomeView | None:
    """Sums up one action: by the game's own outcome if it has one, or else by the lines that have a gist."""
    told = [line for line in lines if line.kind == "outcome"] or [line for line in lines if line.title]
    if not told:
        return None
    first, amounts = told[0], {line.amount for line in told if line.amount is not None}
    falls = (line.text for line in lines if line.kind == "fall")
    detail = " ".join(filter(None, (first.detail, *(line.text for line in told[1:]), *falls)))
    return OutcomeView(
        told[-1].rev,
        first.action,
        _sentences(first.title, detail),
        first.title,
        detail,
        amounts.pop() if len(amounts) == 1 else None,
        tuple(line.text for line in lines if line.kind == "roll"),
        tuple(dict.fromkeys(id for line in told for id in line.involved)),
    )


def latest(lines: Sequence[LineView], underway: str) -> OutcomeView | None:
    """The last finished action's outcome. What its step then set off, such as a poison, is added to it."""
    if not any(line.title for line in lines):
        return None
    found: list[OutcomeView] = []
    for group in reversed(by_action(line for line in lines if not line.undone)):
        finished = group[0].action != underway or any(line.kind == "outcome" for line in group)
        if finished and (outcome := outcome_of(group)):
            if found and outcome.rev != found[0].rev:
                break
            found.insert(0, outcome)
    if not found:
        return None
    outcome, *after = found[:_MOST_IN_ONE_STEP]
    for more in after:
        outcome.detail = f"{outcome.detail} {more.text}".lstrip()
        outcome.text, outcome.dice = f"{outcome.text} {more.text}", outcome.dice + more.dice
    return outcome
