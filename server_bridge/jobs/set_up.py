"""Making a new engine ready."""

from server_bridge.jobs import Report
from server_bridge.jobs.heartbeat import keeping_in_touch


def rehearse(report: Report) -> None:
    from charactergan.training import rehearsal  # here, so that it does not delay the worker's first frame

    keeping_in_touch(report, rehearsal.rehearse)
