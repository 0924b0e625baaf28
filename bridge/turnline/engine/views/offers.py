"""Offers as one viewer may read them: with their text rendered, and without whatever is hidden."""

from msgspec.structs import replace

from .. import actions
from ..fields import Choice, Field
from ..offers import Offer
from .visibility import Visibility


class OfferBuilder:
    def __init__(self, visibility: Visibility) -> None:
        self.visibility = visibility

    def offers_and_blocked(self, listed: list[Offer], hidden: set[str]) -> tuple[list[Offer], list[Offer]]:
        offers: list[Offer] = []
        blocked: list[Offer] = []
        for one in filter(None, self.offers(listed, hidden)):
            if one.why:
                blocked.append(replace(one, after=len(offers)))
            else:
                offers.append(one)
        return offers, blocked

    def shared_offers(self, shared: list[tuple[Offer, str]]) -> list[Offer]:
        """A player's part of the offers that have no actor. An offer for owners says first whom it is for."""
        mine = tuple(sorted(filter(self.visibility.sees, self.visibility.mine)))
        offers = []
        for one, by in shared:
            if by == "anyone":
                offers.append(one)
            elif mine:
                targets, *others = one.fields
                offers.append(replace(one, fields=(replace(targets, among=mine), *others)))
        return offers

    def offers(self, offers: list[Offer], hidden: set[str]) -> list[Offer | None]:
        return [self.offer(one, hidden) for one in offers]

    def offer(self, offer: Offer, hidden: set[str]) -> Offer | None:
        """Renders an offer's text and takes out the `hidden` ids and card keys. It changes nothing else."""
        render = self.visibility.render
        label = render(offer.label)
        if (offer.label and not label) or not hidden.isdisjoint(offer.args.values()):
            return None
        return replace(
            offer,
            label=label,
            fields=tuple(self._field(field, hidden) for field in offer.fields),
            group=render(offer.group),
            detail=render(offer.detail),
            help=render(offer.help),
            why=offer.why and (render(offer.why) or render(actions.WAIT)),
            reach=offer.reach and {spaces: render(cost) for spaces, cost in offer.reach.items()},
        )

    def _field(self, field: Field, hidden: set[str]) -> Field:
        render, say_all = self.visibility.render, self.visibility.language.say_all
        warned = ((id, text) for id, text in (field.warnings or {}).items() if id not in hidden)
        warnings = {id: read for id, text in warned if (read := render(text)) or not text}
        return replace(
            field,
            label=render(field.label),
            default=None if field.default in hidden else field.default,
            choices=tuple(
                Choice(choice.value, label, choice.values and say_all(choice.values))
                for choice in field.choices
                if choice.value not in hidden and ((label := render(choice.label)) or not choice.label)
            ),
            among=field.among and tuple(id for id in field.among if id not in hidden),
            why=render(field.why),
            warnings=field.warnings and (warnings or None),
            help=render(field.help),
        )
