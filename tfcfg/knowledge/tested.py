"""These names have moved to release_table.py."""

from tfcfg.knowledge.release_table import *  # noqa: F403


def tested_toolkits(os):  # type: ignore
    rows = filter(None, (tested_with(each, os) for each in known_releases()))  # noqa: F405
    return sorted({(row.cuda, row.cudnn) for row in rows if row.cuda and row.cudnn})
