"""Simulated odds and tables of players, for a simulated league."""


def write_odds(file, truth, rename=lambda club: club.name.split()[0]):
    """The bookmaker knows each club's coaching, and takes a margin of 5%."""
    lines = ["Div,Date,HomeTeam,AwayTeam,FTHG,FTAG,B365H,B365D,B365A"]
    for match, (home, away) in truth.scores.items():
        lead = 0.07 * (match.home.coaching - match.away.coaching)
        odds = ",".join(f"{1 / (1.05 * p):.4f}" for p in (0.42 + lead, 0.24, 0.34 - lead))
        teams = f"{rename(match.home)},{rename(match.away)}"
        lines.append(f"S1,{match.kickoff_at:%d/%m/%y},{teams},{home},{away},{odds}")
    file.write_text("\n".join(lines), "utf-8")
    return file


def write_players(file, truth, **columns):
    """Each column is a function of the player."""
    lines = [",".join(["player", "born", *columns])]
    for player in players_of(truth):
        cells = [player.name, player.born, *(column(player) for column in columns.values())]
        lines.append(",".join(map(str, cells)))
    file.write_text("\n".join(lines), "utf-8")
    return file


def players_of(truth):
    return [player for club in truth.clubs for player in club.squad]
