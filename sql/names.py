"""Names compared as people compare them. The server's locale cannot be relied on for that."""

import re

from anyascii import anyascii


def words(name: str) -> list[str]:
    """Without case, accents or punctuation: "N'Golo Kanté" gives ["ngolo", "kante"]."""
    return re.findall(r"[a-z0-9]+", anyascii(name).lower().replace("'", ""))
