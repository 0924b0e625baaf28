"""Routes that describe the bridge, its games and the caller."""

from importlib.metadata import version

from flask import Blueprint, Response

from ... import schemas
from ...bundled import in_messages, samples
from ...service.campaign import groups
from ...service.options import suggested_preset
from .common import bridge, find_caller, find_gm, json, service

routes = Blueprint("about", __name__)
VERSION = version("turnline")


@routes.get("/health")
def health() -> Response:
    return json({"version": VERSION, "protocol": schemas.PROTOCOL})


@routes.get("/me")
def me() -> Response:
    caller, here = find_caller(), bridge()
    who = {"user": caller.viewer.user, "role": caller.viewer.role, "table": caller.table}
    group = groups.describe(here.service, caller.table)
    who |= {"title": group.title, "game": group.game}
    return json(who | {"owner": caller.is_owner, "address": here.address, "network": here.network})


@routes.get("/games")
def games() -> Response:
    caller, catalog = find_caller(), service().catalog
    catalog.refresh()
    described = [
        {
            "id": rules.id,
            "title": rules.title,
            "summary": rules.summary,
            "group": catalog.group_of(rules.id),
            "systems": rules.sheet_paths,
            "system_rules": rules.system_rules,
            "takes_initiative": rules.takes_initiative,
            "stats": rules.shown_stats,
            "labels": rules.labels,
            "fleeting_stats": rules.fleeting_stats,
            "options": list(rules.option_fields.values()),
            "orders": rules.orders,
            "gear_forms": rules.gear_forms,
            "presets": rules.presets,
            "suggested_preset": suggested_preset(service().store, caller.table, rules),
        }
        for rules in catalog.values()
    ]
    return json({"games": described, "problems": catalog.problems if caller.is_gm else []})


@routes.get("/samples")
def list_samples() -> Response:
    find_gm()
    return json(
        {"samples": [in_messages(one) for one in samples() if service().catalog.is_ours(one["ruleset"])]}
    )
