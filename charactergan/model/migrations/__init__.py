"""Older model files' arrays as today's. The file itself is never changed.

Format 1 had no attachments, and is otherwise format 2.
"""

from charactergan.model.info import ModelInfo
from charactergan.model.schema import Arrays


def migrated(version: int, info: ModelInfo, arrays: Arrays, attached: Arrays) -> tuple[Arrays, Arrays]:
    """The model's own arrays, and its attachments'."""
    if version < 3:
        from charactergan.model.migrations.to_format_3 import converted  # which today's files do not wait for

        arrays, attached = converted(info, arrays, attached)
    return arrays, attached
