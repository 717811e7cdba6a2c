"""How many real matches the checks hold back, and how much planted damage they find."""

from functools import partial
from random import Random

from benchmarks.harness import benchmark
from support.feeds import damage
from support.real_data import DATA
from touchline.etl.documents import find_files, open_documents
from touchline.etl.feed import MatchEvents, SeparateSheet
from touchline.etl.loading.recognising import recognise
from touchline.etl.match.building import build_match
from touchline.etl.match.columns import EventColumns
from touchline.etl.providers import PROVIDERS

SAMPLE = 20
FOLDERS = ["opta", "statsbomb", "wyscout"]
LIGHTER = {
    f"{share:.0%} lost at random": partial(damage.thinned, share=share) for share in (0.3, 0.2)
}


def contents():
    for file in find_files(DATA / folder for folder in FOLDERS):
        for document in open_documents(file):
            format, parts = recognise(document)
            for part in parts:
                yield from format.read(part)


def build(match, sheet, events):
    return build_match(
        PROVIDERS[match.provider].interpret, EventColumns(events), sheet, sheet.final_score
    )


def is_caught(match, sheet, spoil):
    """Held back, or mended so that nothing differs."""
    built = build(match, sheet, spoil(match.provider, match.events))
    is_held = built.damage or not built.is_finished
    return bool(is_held) or damage.is_same_play(built, build(match, sheet, match.events))


with benchmark() as bench:
    matches, sheets = {}, {}
    for content in contents():
        if isinstance(content, MatchEvents):
            matches[content.provider, content.provider_match_id] = content
        elif isinstance(content, SeparateSheet):
            sheets[content.provider, content.provider_match_id] = content.sheet
    sound = []
    for key, match in sorted(matches.items()):
        sheet = match.header or sheets[key]
        built = build(match, sheet, match.events)
        if built.damage or not built.is_finished:
            print(f"{':'.join(key)}: {built.damage or 'not finished'}")
        else:
            sound.append((match, sheet))
    bench.report(f"Held back, of {len(matches)} real matches", len(matches) - len(sound), at_most=3)

    for provider in damage.MARKERS:
        chosen = Random(1).sample([pair for pair in sound if pair[0].provider == provider], SAMPLE)
        for kind, spoil in (damage.HELD | damage.MENDED | LIGHTER).items():
            caught = sum(is_caught(match, sheet, spoil) for match, sheet in chosen)
            target = None if kind in LIGHTER else SAMPLE
            bench.report(f"{provider}, {kind}: caught or mended", caught, at_least=target)
