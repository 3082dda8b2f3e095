"""What tasks that weigh authorship do to their texts first, and the keys that steer it."""

from typing import Any

from forensics_core import setting


def pool_setting() -> Any:
    return setting(
        "Treat many messages as one sample: 'true' for all the questioned texts, or a column "
        "whose values name the samples.",
        default=False,
        basic=True,
        convert=lambda given: {"true": True, "false": False}.get(str(given).lower(), given),
    )


def keep_shared_setting() -> Any:
    return setting(
        "Compare even the notices, footers and other passages that texts share word for word.",
        default=False,
    )
