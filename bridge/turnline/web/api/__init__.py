"""The routes under /api. Each finds out who is calling, checks what they sent, and asks the service."""

from flask import Blueprint

from . import about, encounters, keys, library, owner, party, play, previews, tables, transfers

api = Blueprint("api", __name__, url_prefix="/api")
for _module in (about, encounters, keys, owner, party, play, library, previews, tables, transfers):
    api.register_blueprint(_module.routes)
