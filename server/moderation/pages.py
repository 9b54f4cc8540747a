"""The pages under /moderation."""

from quart import Blueprint

blueprint = Blueprint("moderation", __name__)
