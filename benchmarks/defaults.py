"""Learn the coefficients that Touchline ships, for positions and for xG, and write them down.

The matches that `make bench-stats` judges them on are left out.
"""

import json
import re

from benchmarks.harness import benchmark
from support.positions import learn_positions
from support.real_data import DATA, ROOT, wyscout_league
from touchline.models import xg
from touchline.sql.actions import read_actions

OPTA = [
    DATA / "whoscored" / "epl-2021.tar.xz",
    DATA / "opta" / "ligue1-2016.tar.xz",
    DATA / "opta" / "wsl-2024-ma3.tar.xz",
]
WIDE_SPREAD = 1.0  # of the prior about 0


def write(path, learned):
    """As JSON, to five decimals, and with each list on one line."""
    rounded = json.loads(json.dumps(learned), parse_float=lambda text: round(float(text), 5))
    text = re.sub(
        r"\[[^\]]*\]", lambda row: json.dumps(json.loads(row[0])), json.dumps(rounded, indent=2)
    )
    path.write_text(text + "\n")
    print(f"Wrote {path.relative_to(ROOT)}")


with benchmark() as bench:
    write(ROOT / "etl" / "match" / "positions.json", learn_positions(*OPTA))
    for league in ("France", "Spain"):
        wyscout = wyscout_league(league, bench.folder / "wyscout")
    db = bench.database()
    db.ingest(*OPTA, wyscout, DATA / "statsbomb")
    match_ids = db.column(
        "select match_id from matches where not is_held order by provider, provider_match_id"
    )
    with db.engine.connect() as connection:
        learned = xg.train(read_actions(connection, match_ids, "xg"), start={}, spread=WIDE_SPREAD)
    write(ROOT / "models" / "xg.json", learned)
