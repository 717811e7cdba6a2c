"""Every feed on real files: the readers' speed, WhoScored's seasons, and how alike they read."""

import gc
import time

from benchmarks.harness import benchmark
from support.feeds.opta import read
from support.real_data import DATA, unpacked, wyscout_league
from touchline.etl.documents import MB, open_documents
from touchline.etl.loading.recognising import recognise

RUNS = 15
WIDEST_GAP = 1.5  # from the median provider, either way, that docs/involvements.md need not explain
SAMPLES = {
    "WhoScored JSON": "whoscored/1640674.json",
    "WhoScored page": "whoscored/West Ham_vs_Arsenal.html",
    "Wyscout v2, by match": "wyscout-v2/2499994.json",
    "Wyscout v3": "wyscout-v3/5154199.json",
    "Opta JSON": "opta-json/match-2017-8-918893.json",
    "MA3 without matchInfo": "statsperform/2026-02-21_SD Aucas - Mushuc Runa SC.json",
    "MA1": "statsperform/statsperform_event_ma1.json",
    "statsbombpy": "statsbombpy/statsbombpy_dict_3754312.json",
}


def seconds_a_megabyte(samples):
    """By name, the best of several runs from bytes to events, with the collector idle.

    The samples take turns, so that a slow spell of the machine falls on them all alike.
    """
    times = {name: [] for name in samples}
    gc.disable()
    for _ in range(RUNS):
        for name, data in samples.items():
            start = time.perf_counter()
            read(data, competition="Any", season="2020")
            times[name].append((time.perf_counter() - start) / (len(data) / MB))
    gc.enable()
    return {name: min(runs) for name, runs in times.items()}


def first_match(archive):
    documents = open_documents(DATA / archive)
    return next(document.data for document in documents if recognise(document)[0].has_events)


def time_readers(bench, formats):
    samples = {name: (formats / path).read_bytes() for name, path in SAMPLES.items()}
    samples["WhoScored JSON, minified"] = first_match("whoscored/epl-2022.tar.xz")
    times = seconds_a_megabyte(samples | {"F24": first_match("opta/ligue1-2016.tar.xz")})
    bench.report("F24, for each megabyte", 1000 * times["F24"], "ms")
    for name in samples:
        bench.report(f"{name}: times F24's", times[name] / times["F24"], at_most=1.5)


def check_whoscored(bench):
    db = bench.database()
    with bench.timed("WhoScored: three seasons to ratings"):
        db.run(DATA / "whoscored")
    db.import_odds(DATA / "odds-england-2018-2023.tar.xz")
    held, rated, right = db.rows("""
        select
            count(*) filter (where is_held),
            count(*) filter (where match_id in (select match_id from player_match_ratings)),
            count(*) filter (
                where not is_held
                    and (r.home_goals, r.away_goals) = (home_event_goals, away_event_goals)
            )
        from matches left join imported_results as r using (match_id)
    """)[0]
    bench.report("WhoScored: held back", held, at_most=4)
    bench.report("WhoScored: rated", rated, at_least=1133)
    bench.report("WhoScored: goals equal the odds files' score", right, at_least=1133)
    return db


def compare_types(db, formats, folder):
    """Print the table in docs/involvements.md. A star marks a gap that it must explain."""
    db.ingest(
        DATA / "opta" / "ligue1-2016.tar.xz",
        DATA / "opta" / "wsl-2024-ma3.tar.xz",
        DATA / "statsbomb",
        wyscout_league("England", folder / "england"),
        formats / "wyscout-v3",
    )
    db.import_kloppy(
        "sportec", *sorted(formats.glob("sportec/*")), competition="Any", season="2022"
    )
    counts = db.sql("""
        with played as (
            select match_id, case when path like '%v3%' then 'wyscout v3' else provider end as feed
            from matches where not is_held
        )
        select feed, type, is_successful,
            count(*) / (select sum(1e0) from played as p where p.feed = played.feed) as n
        from involvements join played using (match_id)
        group by feed, type, is_successful
    """)
    counts["n"] = counts.n.astype(float)
    is_beaten = (counts.type == "tackle") & ~counts.is_successful
    counts.loc[is_beaten, "type"] = "tackle, failed"
    feeds = ["opta", "statsperform", "whoscored", "statsbomb", "wyscout", "wyscout v3", "sportec"]
    table = counts.pivot_table("n", "type", "feed", "sum", fill_value=0)[feeds]
    ratio = table.div(table[feeds[:5]].median(axis=1), axis=0)
    is_gap = (ratio > WIDEST_GAP) | (ratio < 1 / WIDEST_GAP)
    print(
        (table.round().astype(int).astype(str) + is_gap.map({True: "*", False: ""}.get)).to_string()
    )


with benchmark() as bench:
    formats = unpacked("formats.tar.xz")
    time_readers(bench, formats)
    compare_types(check_whoscored(bench), formats, bench.folder)
