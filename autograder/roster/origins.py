# SHIM
from autograder.platforms.base import Origin, plain_origin, safe_id

__all__ = ["Origin", "plain_origin", "safe_id"]
