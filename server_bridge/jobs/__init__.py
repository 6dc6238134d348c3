"""What the worker does. A job takes `report` and the fields of its call in `calls.py`; see `table.py`.

A job may be run again after a crash. One that can take a minute calls `report` as it goes: that shows
progress, tells the client that the worker is not hung, and raises if the job was cancelled.
"""

from collections.abc import Callable

Report = Callable[[float], None]  # the share that is done, 0 to 1
